package shot

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Labels holds short display names for a set of shots, without the prefixes and suffixes that they share.
// Distinct shots have distinct labels. A name outside the set, as any name for the zero value, is not shortened.
type Labels struct {
	// baseLabels is keyed by the name without its variant.
	baseLabels      map[Name]string
	directoryLabels map[string]string
	// wordCounts holds, for each directory, the number of its base labels that contain each word.
	wordCounts      map[string]map[string]int
	variantIsShared bool
}

// NewLabels computes the labels of names.
func NewLabels(names []Name) Labels {
	labels := Labels{baseLabels: map[Name]string{}, wordCounts: map[string]map[string]int{}}
	variants := map[Variant]bool{}
	for _, name := range names {
		labels.baseLabels[name.WithVariant("")] = name.BaseName()
		variants[name.Variant()] = true
	}
	labels.variantIsShared = len(variants) == 1 && len(names) > 1
	allNames := slices.Sorted(maps.Keys(labels.baseLabels))
	labels.trimBaseLabels(allNames, trimSharedAffixes)

	siblings := map[string][]Name{}
	for _, name := range allNames {
		siblings[name.Directory()] = append(siblings[name.Directory()], name)
	}
	for directory, group := range siblings {
		labels.trimBaseLabels(group, trimSiblingAffixes)
		labels.wordCounts[directory] = labels.countWords(group)
	}
	labels.directoryLabels = shortenDirectories(slices.Sorted(maps.Keys(siblings)))
	return labels
}

func (l Labels) trimBaseLabels(group []Name, trim func(texts []string) []string) {
	var texts []string
	for _, name := range group {
		texts = append(texts, l.baseLabels[name])
	}
	for index, text := range trim(texts) {
		l.baseLabels[group[index]] = text
	}
}

func (l Labels) countWords(group []Name) map[string]int {
	counts := map[string]int{}
	for _, name := range group {
		words := strings.FieldsFunc(l.baseLabels[name], isWordSeparator)
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			counts[word]++
		}
	}
	return counts
}

func shortenDirectories(directories []string) map[string]string {
	trimmed := trimToUniqueTails(trimSharedPrefix(trimSharedSuffix(directories), "/"))
	if len(directories) == 1 && directories[0] != "" {
		trimmed = []string{path.Base(directories[0])}
	}
	// A test file is often named after its directory, which leaves "polls/polls".
	compacted := make([]string, len(trimmed))
	useCounts := map[string]int{}
	for index, text := range trimmed {
		compacted[index] = strings.Join(slices.Compact(strings.Split(text, "/")), "/")
		useCounts[compacted[index]]++
	}
	labels := map[string]string{}
	for index, directory := range directories {
		labels[directory] = trimmed[index]
		if useCounts[compacted[index]] == 1 {
			labels[directory] = compacted[index]
		}
	}
	return labels
}

// Label returns the short form of the whole name. It omits a directory or a variant that every shot shares.
func (l Labels) Label(name Name) string {
	if _, found := l.baseLabels[name.WithVariant("")]; !found {
		return string(name)
	}
	label := l.BaseLabel(name)
	if directory := l.DirectoryLabel(name.Directory()); directory != "" && len(l.directoryLabels) > 1 {
		label = directory + "/" + label
	}
	if variant := name.Variant(); variant != "" && !l.variantIsShared {
		label += "@" + string(variant)
	}
	return label
}

// BaseLabel returns the short form of name.BaseName, which is distinct within the directory.
func (l Labels) BaseLabel(name Name) string {
	return cmp.Or(l.baseLabels[name.WithVariant("")], name.BaseName())
}

// DirectoryLabel returns the short form of a shot's directory.
func (l Labels) DirectoryLabel(directory string) string {
	return cmp.Or(l.directoryLabels[directory], directory)
}

// Abbreviate returns BaseLabel with words replaced by an ellipsis until fits accepts it. The words that most
// of its siblings share go first. The rarest words always stay, so the result may still be too long.
func (l Labels) Abbreviate(name Name, fits func(label string) bool) string {
	label := l.BaseLabel(name)
	words := strings.FieldsFunc(label, isWordSeparator)
	counts := l.wordCounts[name.Directory()]
	order := make([]int, len(words))
	for index := range order {
		order[index] = index
	}
	slices.SortStableFunc(order, func(a, b int) int { return counts[words[b]] - counts[words[a]] })
	isElided := make([]bool, len(words))
	abbreviated := label
	for _, index := range order {
		if counts[words[index]] == counts[words[order[len(order)-1]]] || fits(abbreviated) {
			break
		}
		isElided[index] = true
		abbreviated = elideWords(label, words, isElided)
	}
	return abbreviated
}

// elideWords replaces each run of elided words in label, with its separators, by one ellipsis.
func elideWords(label string, words []string, isElided []bool) string {
	var result strings.Builder
	for index, word := range words {
		separator, rest, _ := strings.Cut(label, word)
		label = rest
		followsEllipsis := index > 0 && isElided[index-1]
		switch {
		case !isElided[index] && followsEllipsis:
			result.WriteString(word)
		case !isElided[index]:
			result.WriteString(separator + word)
		case !followsEllipsis:
			result.WriteString("…")
		}
	}
	return result.String()
}
