package source

import (
	"fmt"
	"strconv"
	"strings"

	"redline/internal/record"
)

// maxListedShards limits the missing shards that an error names.
const maxListedShards = 10

// checkShards refuses reports unless they are one whole report, or every shard of one run, once each.
func checkShards(reports []report) error {
	first := reports[0]
	if len(reports) == 1 && first.Shard == (record.Shard{}) {
		return nil
	}
	reportsByIndex := map[int]report{}
	for _, shard := range reports {
		if err := checkSameRun(first, shard); err != nil {
			return err
		}
		if other, isRepeated := reportsByIndex[shard.Shard.Index]; isRepeated {
			return fmt.Errorf("%s and %s are both shard %s; import one of them", other.Name(), shard.Name(), shard.Shard)
		}
		reportsByIndex[shard.Shard.Index] = shard
	}
	var missing []string
	for index := 1; index <= first.Shard.Count; index++ {
		if _, found := reportsByIndex[index]; !found {
			missing = append(missing, record.Shard{Index: index, Count: first.Shard.Count}.String())
		}
	}
	if len(missing) > maxListedShards {
		missing = append(missing[:maxListedShards], fmt.Sprintf("and %d more", len(missing)-maxListedShards))
	}
	if len(missing) > 0 {
		return fmt.Errorf("%s: missing shard %s; import all of a run's shards together", first.Name(), strings.Join(missing, ", "))
	}
	return nil
}

// checkSameRun returns an error unless shard is a valid shard of the same run as first.
func checkSameRun(first, shard report) error {
	if shard.Shard == (record.Shard{}) {
		return fmt.Errorf("%s is a whole run, not a shard; import it by itself", shard.Name())
	}
	if !shard.Shard.IsValid() {
		return fmt.Errorf("%s: it is damaged: there is no shard %d/%d", shard.Name(), shard.Shard.Index, shard.Shard.Count)
	}
	properties := []struct{ name, expected, actual string }{
		{"shard counts", strconv.Itoa(first.Shard.Count), strconv.Itoa(shard.Shard.Count)},
		{"commits", first.Run.Commit, shard.Run.Commit},
		{"branches", first.Run.Branch, shard.Run.Branch},
		{"platforms", first.Run.Platform, shard.Run.Platform},
	}
	for _, property := range properties {
		if property.expected != property.actual {
			return fmt.Errorf("%s and %s are shards of different runs: their %s are %q and %q",
				first.Name(), shard.Name(), property.name, property.expected, property.actual)
		}
	}
	return nil
}
