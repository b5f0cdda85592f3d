package compare

import (
	"encoding/json"
	"image"
	"reflect"
	"strings"
	"testing"

	"redline/compare/raster"
)

// pinnedChange is a pair of images with the expected values of its first region.
type pinnedChange struct {
	baseline, capture image.Image
	measurementType   MeasurementType
	description       string
	signature         Signature
}

// listPinnedChanges covers each measurement type. Users' approvals are stored under these
// signatures, so they must never be updated. The descriptions may be.
func listPinnedChanges() map[string]pinnedChange {
	blank := drawGraySquare(0)
	box := image.Rect(10, 10, 40, 30)
	square := drawGraySquare(0x20, box)
	gradient, overlay := recolorScenes["gradient"], recolorScenes["overlay"]
	return map[string]pinnedChange{
		"appeared":    {blank, square, MeasurementSize, "30×20 px appeared", "e82d6271d10db34c"},
		"disappeared": {square, blank, MeasurementSize, "30×20 px disappeared", "eebcded6440d6d96"},
		"changed":     {page{}.Draw(), page{Price: "$78.00"}.Draw(), MeasurementSize, "Text changed", "4446e54ab7ebd7fa"},
		"displaced":   {page{}.Draw(), page{ButtonOffset: image.Pt(-2, 3)}.Draw(), MeasurementOffset, "Displaced 3 px down and 2 px left", "a1b6cbccf1d0b6c7"},
		"inserted":    {page{}.Draw(), page{Banner: 84}.Draw(), MeasurementBlock, "84 px inserted", "e410a4c98a108cf9"},
		"removed":     {page{Width: 880}.Draw(), page{}.Draw(), MeasurementBlock, "160 px removed at the side", "d08d9720a17a0b7d"},
		"recolored":   {square, drawGraySquare(0xE0, box), MeasurementSubstitution, "#202020 became #E0E0E0", "4c07d9c5c5c1e2da"},
		"gradient":    {gradient(1, false, ""), gradient(1, true, ""), MeasurementGradient, "Gradient #226AE9 to #06B5D4 became #8538E2 to #DA2779", "1ed7da8f4faed201"},
		"tinted":      {overlay(1, false, ""), overlay(1, true, ""), MeasurementTint, "Tinted so that white is #FFF0D7 and black is #281900", "7cfac0d055f18c55"},
	}
}

func TestSignaturesAndDescriptionsOfEachMeasurementType(t *testing.T) {
	for name, expected := range listPinnedChanges() {
		t.Run(name, func(t *testing.T) {
			region := compareImages(t, expected.baseline, expected.capture).Regions[0]
			if region.Signature != expected.signature || region.Measurement.Type != expected.measurementType {
				t.Errorf("got %s of type %s, expected %s of type %s",
					region.Signature, region.Measurement.Type, expected.signature, expected.measurementType)
			}
			region.Sentence = "outdated text"
			if actual := copyThroughJSON(t, region); actual != region || actual.Describe() != expected.description {
				t.Errorf("after JSON, got %+v described as %q, expected %q", actual, actual.Describe(), expected.description)
			}
		})
	}
}

func TestRegionWithoutMeasurementKeepsItsSentenceAndEncoding(t *testing.T) {
	const stored = `{"x":1,"y":2,"width":3,"height":4,"kind":"added","sentence":"4 px inserted","signature":"00ff"}`
	var region Region
	if err := json.Unmarshal([]byte(stored), &region); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(region)
	if err != nil || string(encoded) != stored || region.Describe() != "4 px inserted" {
		t.Fatalf("got %s described as %q, error %v", encoded, region.Describe(), err)
	}
}

func TestMeasurementEncoding(t *testing.T) {
	measurement := Measurement{
		Type:         MeasurementSubstitution,
		Substitution: ColorChange{Before: Color{R: 1, G: 2, B: 3, A: 4}, After: Color{R: 255, A: 255, Gamut: raster.DisplayP3}},
	}
	const expected = `{"type":"substitution","substitution":{"before":{"r":1,"g":2,"b":3,"a":4},` +
		`"after":{"r":255,"g":0,"b":0,"a":255,"gamut":"display-p3"}}}`
	encoded, err := json.Marshal(measurement)
	if err != nil || string(encoded) != expected || !reflect.DeepEqual(copyThroughJSON(t, measurement), measurement) {
		t.Fatalf("got %s, error %v", encoded, err)
	}
	if actual := encodeMeasurement(KindRecolored, measurement); actual != "#01020304 became color(display-p3 1 0 0)" {
		t.Errorf("the signature input is %q", actual)
	}
	err = json.Unmarshal([]byte(`{"gamut":"cmyk"}`), new(Color))
	if err == nil || !strings.Contains(err.Error(), `"cmyk"`) {
		t.Errorf("an unknown gamut gives the error %v", err)
	}
}
