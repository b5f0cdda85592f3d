package glyph

const (
	// tapCount is the number of inputs of a row's filter: five rows, and the horizontal second derivative.
	tapCount = 6
	// blockWidth is the number of columns that share one fit, about half a glyph.
	blockWidth = 6
	// ridge pulls a filter towards the identity where a row has little ink.
	ridge = 0.2
	// nearWeight is the weight in a block's fit of that block and its two neighbours.
	nearWeight = 0.4
	// Blocks with under 1/negligibleShare of a row's energy hardly affect its fit, so they are not discounted.
	negligibleShare = 16
)

// rowSamples has the values along one row of each tap, and then of the error that the filter should remove.
type rowSamples [tapCount + 1][]float32

// normalEquations is the upper triangle of the augmented matrix of a least-squares fit, row by row.
type normalEquations [tapCount * (tapCount + 3) / 2]float32

// diagonalIndexes has the start of each row of normalEquations.
var diagonalIndexes = [tapCount]int{0, 7, 13, 18, 22, 25}

// filterRows returns source with the vertical hinting, sharpness and gain of target.
//
// A rasteriser treats every glyph of a line alike, so one linear filter for each row models it. The filter
// for a block is fitted mostly to the rest of the line, as in cross-validation, so it cannot learn an edit.
func filterRows(source, target plane) plane {
	blockCount := (source.width + blockWidth - 1) / blockWidth
	sourceRows, targetRows := source.transposeValues(blockCount*blockWidth), target.transposeValues(blockCount*blockWidth)
	derived := source.arena.newPlane(2, blockCount*blockWidth)
	curvature, errors := derived.getColumn(0), derived.getColumn(1)
	result := plane{source.width, source.height, source.copyToHeap().values, source.arena}
	// There is a blank block at each end.
	blocks := make([]normalEquations, blockCount+2)
	for y := 2; y < source.height-2; y++ {
		row, targetRow := sourceRows.getColumn(y), targetRows.getColumn(y)
		for x := 1; x < len(row)-1; x++ {
			curvature[x] = row[x-1] + row[x+1] - row[x] - row[x]
			errors[x] = targetRow[x] - row[x]
		}
		samples := rowSamples{
			sourceRows.getColumn(y - 2), sourceRows.getColumn(y - 1), row, sourceRows.getColumn(y + 1), sourceRows.getColumn(y + 2),
			curvature, errors,
		}
		samples.addCorrections(result.values[y:], source.height, blocks)
	}
	return result
}

// addCorrections fits the row's filters, and adds their output for column x to result[x*stride]. It overwrites blocks.
func (s *rowSamples) addCorrections(result []float32, stride int, blocks []normalEquations) {
	var total normalEquations
	for i := 1; i < len(blocks)-1; i++ {
		if s.buildEquations(&blocks[i], (i-1)*blockWidth) {
			addScaled(total[:], blocks[i][:], 1)
		}
	}
	totalEnergy, commonWeights := total.computeEnergy(), total.solveRidge()
	for i := 1; i < len(blocks)-1; i++ {
		energy := blocks[i].computeEnergy()
		if energy == 0 {
			continue
		}
		weights := commonWeights
		if negligibleShare*(blocks[i-1].computeEnergy()+energy+blocks[i+1].computeEnergy()) > totalEnergy {
			var discounted normalEquations
			for j := range discounted {
				discounted[j] = total[j] - float32((1-nearWeight)*(blocks[i-1][j]+blocks[i][j]+blocks[i+1][j]))
			}
			weights = discounted.solveRidge()
		}
		for x := (i - 1) * blockWidth; x < i*blockWidth && x*stride < len(result); x++ {
			result[x*stride] += float32(weights[0]*s[0][x]) + float32(weights[1]*s[1][x]) + float32(weights[2]*s[2][x]) +
				float32(weights[3]*s[3][x]) + float32(weights[4]*s[4][x]) + float32(weights[5]*s[5][x])
		}
	}
}

// buildEquations sets equations from the block that starts at column left, and reports whether that has ink.
func (s *rowSamples) buildEquations(equations *normalEquations, left int) (hasInk bool) {
	var block [tapCount + 1]*[blockWidth]float32
	for i := range block {
		block[i] = (*[blockWidth]float32)(s[i][left:])
	}
	*equations = normalEquations{}
	for i, start := range diagonalIndexes {
		a := block[i]
		if *a == [blockWidth]float32{} {
			continue
		}
		hasInk = true
		for j, b := range block[i:] {
			equations[start+j] = float32(a[0]*b[0]) + float32(a[1]*b[1]) + float32(a[2]*b[2]) +
				float32(a[3]*b[3]) + float32(a[4]*b[4]) + float32(a[5]*b[5])
		}
	}
	return hasInk
}

// computeEnergy returns the trace.
func (e *normalEquations) computeEnergy() (energy float32) {
	for _, index := range diagonalIndexes {
		energy += e[index]
	}
	return energy
}

// solveRidge solves the equations by Gaussian elimination. They are positive definite, so it needs no pivoting.
func (e *normalEquations) solveRidge() (weights [tapCount]float32) {
	reduced := *e
	getRow := func(i int) []float32 { return reduced[diagonalIndexes[i]:][:tapCount+1-i] }
	var inversePivots [tapCount]float32
	for i := range tapCount {
		row := getRow(i)
		inversePivots[i] = 1 / (row[0] + ridge)
		for j := i + 1; j < tapCount; j++ {
			addScaled(getRow(j), row[j-i:], -row[j-i]*inversePivots[i])
		}
	}
	for i := tapCount - 1; i >= 0; i-- {
		row := getRow(i)
		sum := row[tapCount-i]
		for j := i + 1; j < tapCount; j++ {
			sum -= float32(row[j-i] * weights[j])
		}
		weights[i] = sum * inversePivots[i]
	}
	return weights
}
