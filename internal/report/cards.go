package report

import (
	"redline/compare"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// maxSwatchCount is the number of colour changes that fit on a card.
const maxSwatchCount = 4

// pageCard is one entry of the page's overview.
type pageCard struct {
	ID      record.CauseID `json:"id"`
	Summary string         `json:"summary"`
	Extent  string         `json:"extent"`
	// State is empty until the entry is decided.
	State string `json:"state,omitempty"`
	// Colors holds CSS colours, before and after.
	Colors      [][2]string `json:"colors,omitempty"`
	Shots       []shot.Name `json:"shots"`
	ExampleShot shot.Name   `json:"example_shot"`
	// ExampleChange is an index in the Changes of that shot, if the example is a region.
	ExampleChange *int      `json:"example_change,omitempty"`
	Before        pageImage `json:"before,omitzero"`
	After         pageImage `json:"after,omitzero"`
}

// overviewCards is a run's overview, with the crops that its cards need.
type overviewCards struct {
	cards        []pageCard
	catalog      overview.Catalog
	labels       shot.Labels
	exampleCrops map[shot.Name][]cropPair
}

var stateLabels = map[overview.State]string{overview.Approved: "approved", overview.Rejected: "rejected"}

func newOverviewCards(items []queue.Item) overviewCards {
	result := overviewCards{
		cards:        []pageCard{},
		catalog:      overview.NewCatalog(items),
		labels:       shot.NewLabels(queue.ListShots(items)),
		exampleCrops: map[shot.Name][]cropPair{},
	}
	itemsByShot := make(map[shot.Name]*queue.Item, len(items))
	for i := range items {
		itemsByShot[items[i].Shot] = &items[i]
	}
	findItem := func(name shot.Name) *queue.Item { return itemsByShot[name] }
	for i := range result.catalog.Entries {
		entry := &result.catalog.Entries[i]
		card := newPageCard(entry, result.labels)
		card.State = stateLabels[overview.NewTally(entry.ListStates(findItem)).State()]
		item := *findItem(entry.Example.Shot)
		if entry.IsCause() && hasDiff(item) {
			crop := newExampleCrop(item, entry.Cause)
			result.exampleCrops[item.Shot] = append(result.exampleCrops[item.Shot], crop)
			card.Before, card.After = newCropImages(crop)
			if index := findExampleRegion(item, entry.Cause); index >= 0 {
				card.ExampleChange = &index
			}
		} else {
			card.Before, card.After = newPageImages(item)
		}
		result.cards = append(result.cards, card)
	}
	return result
}

func newPageCard(entry *overview.Entry, labels shot.Labels) pageCard {
	card := pageCard{
		ID:          entry.ID,
		Summary:     format.DescribeEntry(entry),
		Extent:      format.EntryExtent(entry, labels.Label(entry.Example.Shot)),
		Shots:       entry.Shots,
		ExampleShot: entry.Example.Shot,
	}
	for _, color := range entry.Colors[:min(len(entry.Colors), maxSwatchCount)] {
		card.Colors = append(card.Colors, [2]string{color.Before.FormatCSS(), color.After.FormatCSS()})
	}
	return card
}

// findCardID returns the card of a change of the shot name, or "".
func (o overviewCards) findCardID(name shot.Name, signature compare.Signature) record.CauseID {
	if entry := o.catalog.FindByChange(name, signature); entry != nil {
		return entry.ID
	}
	return ""
}

// formatHeadline counts the cards and their shots, or gives the run's counts if there is no card.
func (o overviewCards) formatHeadline(run record.Run) string {
	if len(o.cards) == 0 {
		return "Nothing to review. " + format.RunCounts(run) + "."
	}
	shots := map[shot.Name]bool{}
	for _, card := range o.cards {
		for _, name := range card.Shots {
			shots[name] = true
		}
	}
	return format.Count(len(o.cards), "change") + " on " + format.Count(len(shots), "shot")
}
