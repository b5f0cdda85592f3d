package record

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"redline/internal/shot"
)

// MaxShards exceeds the number of runners that a CI system gives one job.
const MaxShards = 1000

// Shard is part Index, counted from 1, of a run that is split into Count parts. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard parses text such as "2/4".
func ParseShard(text string) (Shard, error) {
	indexText, countText, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	shard := Shard{Index: index, Count: count}
	if indexErr != nil || countErr != nil || !shard.IsValid() {
		return Shard{}, fmt.Errorf("a shard is I/N, such as 2/4, with I from 1 to N and N at most %d", MaxShards)
	}
	return shard, nil
}

// IsValid reports whether the shard is one part of a split run.
func (s Shard) IsValid() bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= MaxShards }

// IsWhole reports whether the run is not split.
func (s Shard) IsWhole() bool { return s.Count == 0 }

func (s Shard) String() string {
	if s.IsWhole() {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// ContainsShot reports whether a shot belongs to the shard. It depends only on the name, so runners
// agree without coordination.
func (s Shard) ContainsShot(name shot.Name) bool {
	if s.IsWhole() {
		return true
	}
	sum := sha256.Sum256([]byte(name))
	return binary.BigEndian.Uint64(sum[:])%uint64(s.Count) == uint64(s.Index-1)
}
