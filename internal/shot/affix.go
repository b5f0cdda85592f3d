package shot

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordSeparators delimit the words of a name. All are ASCII, so cutting at one never splits a rune.
const wordSeparators = "-_. /"

func isWordSeparator(r rune) bool { return strings.ContainsRune(wordSeparators, r) }

func trimSharedAffixes(texts []string) []string {
	return trimSharedPrefix(trimSharedSuffix(texts), wordSeparators)
}

// readableLength is the rune count up to which a name keeps the words that it shares with only its siblings.
const readableLength = 24

// trimSiblingAffixes is trimSharedAffixes for the few names of one directory, whose shared words often have meaning.
func trimSiblingAffixes(texts []string) []string {
	if !slices.ContainsFunc(texts, func(text string) bool { return utf8.RuneCountInString(text) > readableLength }) {
		return texts
	}
	// If one name is another with words inserted, the suffix belongs to those words: "tab-open", "tab-not-open".
	trimmed := slices.Sorted(slices.Values(trimSharedSuffix(texts)))
	if strings.HasPrefix(trimmed[len(trimmed)-1], trimmed[0]) {
		return trimSharedPrefix(texts, wordSeparators)
	}
	return trimSharedAffixes(texts)
}

// trimSharedSuffix removes the trailing words that all of texts share.
func trimSharedSuffix(texts []string) []string {
	if !hasDistinctValues(texts) {
		return texts
	}
	for index, r := range texts[0] {
		if !isWordSeparator(r) {
			continue
		}
		trimmed, isShared := cutFromAll(texts, texts[0][index:], strings.CutSuffix)
		if isShared {
			return trimmed
		}
	}
	return texts
}

// trimSharedPrefix removes the longest prefix that all of texts share and that ends in one of separators.
func trimSharedPrefix(texts []string, separators string) []string {
	if !hasDistinctValues(texts) {
		return texts
	}
	first := texts[0]
	for index := strings.LastIndexAny(first, separators); index >= 0; index = strings.LastIndexAny(first[:index], separators) {
		trimmed, isShared := cutFromAll(texts, first[:index+1], strings.CutPrefix)
		if isShared {
			return trimmed
		}
	}
	return texts
}

// cutFromAll fails if a text lacks affix, or would be left without a letter: "step-2" says more than "2".
func cutFromAll(texts []string, affix string, cut func(text, affix string) (string, bool)) ([]string, bool) {
	var remainders []string
	for _, text := range texts {
		remainder, found := cut(text, affix)
		if !found || !strings.ContainsFunc(remainder, unicode.IsLetter) {
			return nil, false
		}
		remainders = append(remainders, remainder)
	}
	return remainders, true
}

func hasDistinctValues(texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return text != texts[0] })
}

// trimToUniqueTails cuts each long path to the fewest trailing segments that no other path ends with.
func trimToUniqueTails(paths []string) []string {
	tailCounts := map[string]int{}
	for _, text := range paths {
		for _, tail := range listTails(text) {
			tailCounts[tail]++
		}
	}
	trimmed := slices.Clone(paths)
	for index, text := range paths {
		for _, tail := range listTails(text) {
			if utf8.RuneCountInString(text) > readableLength && tailCounts[tail] == 1 {
				trimmed[index] = tail
			}
		}
	}
	return trimmed
}

// listTails returns "a/b/c", "b/c" and "c" for "a/b/c".
func listTails(text string) []string {
	var tails []string
	for found := true; found; _, text, found = strings.Cut(text, "/") {
		tails = append(tails, text)
	}
	return tails
}
