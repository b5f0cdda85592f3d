package raster

// SWAR arithmetic on all four channels at once, each in a 16-bit lane of one word. It is branchless,
// because branches on anti-aliased text are unpredictable.

// LaneShifts gives, for each lane, the position of its channel in a Pixel.
var LaneShifts = [4]uint{0, 16, 8, 24}

// Lanes spreads the channels over 16-bit lanes.
func (p Pixel) Lanes() uint64 { return (uint64(p) | uint64(p)<<24) & 0x00FF00FF00FF00FF }

// FromLanes undoes Lanes.
func FromLanes(lanes uint64) Pixel { return Pixel(lanes | lanes>>24) }

const laneHighBits = 0x8000800080008000

// MaskGreaterOrEqual returns a mask of the lanes in which x >= y.
func MaskGreaterOrEqual(x, y uint64) uint64 {
	set := ((x | laneHighBits) - y) & laneHighBits
	return set - set>>15
}

// SubtractSaturating is x - y in each lane, or zero where y is the larger.
func SubtractSaturating(x, y uint64) uint64 {
	return ((x | laneHighBits) - y) & MaskGreaterOrEqual(x, y)
}

// SubtractAbsolute is the absolute difference in each lane.
func SubtractAbsolute(x, y uint64) uint64 {
	swap := (x ^ y) & MaskGreaterOrEqual(x, y)
	return (y ^ swap) - (x ^ swap)
}
