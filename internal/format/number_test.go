package format

import "testing"

func TestNumberHasThousandsSeparators(t *testing.T) {
	for number, expected := range map[int]string{0: "0", 999: "999", 1000: "1,000", 1002003: "1,002,003"} {
		if actual := Number(number); actual != expected {
			t.Errorf("Number(%d) is %q, expected %q", number, actual, expected)
		}
	}
}

func TestBytesUsesSIUnits(t *testing.T) {
	for size, expected := range map[int64]string{
		-1:             "0 B",
		2:              "2 B",
		999:            "999 B",
		1000:           "1.0 kB",
		9960:           "10 kB",
		540_672:        "541 kB",
		1_000_000:      "1.0 MB",
		1_882_527:      "1.9 MB",
		16_000_000_000: "16 GB",
	} {
		if actual := Bytes(size); actual != expected {
			t.Errorf("Bytes(%d) is %q, expected %q", size, actual, expected)
		}
	}
}

func TestPercentNeverRoundsANonzeroPartToZero(t *testing.T) {
	for part, expected := range map[int]string{0: "0%", 1: "under 0.01%", 1234: "1.2%", 50_000: "50%"} {
		if actual := Percent(part, 100_000); actual != expected {
			t.Errorf("Percent(%d, 100000) is %q, expected %q", part, actual, expected)
		}
	}
}
