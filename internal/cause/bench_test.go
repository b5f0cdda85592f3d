package cause

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/testpage"
)

// BenchmarkGrouping groups 5,000 changed shots, and gives that time as a share of comparing them. Each shot has
// a shared restyling and an edit of its own.
func BenchmarkGrouping(b *testing.B) {
	const shotCount, pairCount = 5000, 50
	baseline := compare.File{Data: testpage.Page{}.PNG()}
	regionLists := make([][]compare.Region, shotCount)
	var comparingTime time.Duration
	for i := range pairCount {
		capture := compare.File{Data: testpage.Page{ButtonColor: testpage.ColorFromHex(0x2060E0), Bold: true, Price: fmt.Sprintf("$%d.00", 100+i)}.PNG()}
		start := time.Now()
		comparison, err := compare.DiffFiles(baseline, capture, compare.DefaultSettings())
		comparingTime += time.Since(start) * (shotCount / pairCount)
		if err != nil {
			b.Fatal(err)
		}
		for j := i; j < shotCount; j += pairCount {
			regionLists[j] = slices.Clone(comparison.Regions)
			for k, region := range regionLists[j] {
				if region.Aspect() == compare.AspectContent {
					regionLists[j][k].Signature += compare.Signature(fmt.Sprint(j))
					regionLists[j][k].Measurement.Sketch.Projection[k%2] += int8(j / pairCount)
				}
			}
		}
	}
	items := newItems(regionLists...)
	for b.Loop() {
		GroupCauses(items)
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/comparingTime.Seconds(), "x-comparing")
}
