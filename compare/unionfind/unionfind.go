// Package unionfind partitions the integers below a count into disjoint sets.
package unionfind

// Sets holds the parent of each element, which has no higher index.
type Sets []int32

// NewSets returns count sets of one element each.
func NewSets(count int) Sets {
	sets := make(Sets, count)
	for i := range sets {
		sets[i] = int32(i)
	}
	return sets
}

func (s Sets) findRoot(element int32) int32 {
	for s[element] != element {
		s[element] = s[s[element]]
		element = s[element]
	}
	return element
}

// MergeSets joins the sets of two elements.
func (s Sets) MergeSets(first, second int) {
	firstRoot, secondRoot := s.findRoot(int32(first)), s.findRoot(int32(second))
	s[max(firstRoot, secondRoot)] = min(firstRoot, secondRoot)
}

// LabelElements numbers the sets from 0, in order of their first elements. It overwrites s.
func (s Sets) LabelElements() (labels []int32, setCount int) {
	for i, parent := range s {
		if int(parent) == i {
			s[i] = int32(setCount)
			setCount++
		} else {
			s[i] = s[parent]
		}
	}
	return s, setCount
}
