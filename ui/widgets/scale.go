package widgets

import (
	"math"

	"fyne.io/fyne/v2"
)

// ComputePixelScale returns the screen pixels per point of c. Canvas.Scale omits the factor of a Retina display.
func ComputePixelScale(c fyne.Canvas) float64 {
	const probeDistance = 10000
	x, _ := c.PixelCoordinateForPosition(fyne.NewPos(probeDistance, probeDistance))
	return math.Round(float64(x)/probeDistance*100) / 100
}
