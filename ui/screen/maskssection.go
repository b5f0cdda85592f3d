package screen

import (
	"cmp"

	"fyne.io/fyne/v2"

	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// masksSection adds the shot's ignore regions to the inspector.
type masksSection struct {
	masks      *state.Masks
	comparison *state.Comparison
	actions    *Actions
	builder    *inspectorBuilder
}

func (s masksSection) addMasks(item queue.Item) {
	var rows []fyne.CanvasObject
	for index, mask := range s.comparison.Masks {
		rows = append(rows, s.newMaskRow(index, mask))
		if index == s.comparison.MaskIndex && s.masks.CanIgnoreOnlyText() {
			rows = append(rows, s.newTextChoice(mask)...)
		}
		if s.masks.IsUnused(mask) {
			rows = append(rows, newNotice(theme.Amber, "It has "+format.UnusedMaskNote()+". Delete it if it is no longer needed."))
		}
	}
	if len(rows) == 0 {
		if !s.masks.CanEdit() || item.Capture.Width == 0 {
			return
		}
		hint := "Press M and drag over anything that should not count, such as a clock."
		if s.comparison.Elements != nil {
			hint = "Press M and click an element that should not count, such as a clock, or drag over an area."
		}
		rows = append(rows, newParagraph(hint, widgets.CaptionText))
	}
	if s.masks.CanIgnoreExactly() {
		rows = append(rows,
			s.builder.newLabelButton(s.actions.IgnoreExactly, "Ignore only this exact change"),
			newParagraph("For a caret or a flicker. Anything else in that area still counts.", widgets.CaptionText),
		)
	}
	if item.Tool != "" {
		rows = append(rows, newParagraph(format.ToolMaskNote(item.Tool), widgets.CaptionText))
	}
	s.builder.addSection("Ignore regions", []fyne.CanvasObject{s.builder.newIconButton(s.actions.AddMask)}, rows...)
}

// newTextChoice returns the rows that choose between the whole element of the selected mask and only its text.
func (s masksSection) newTextChoice(mask baseline.Mask) []fyne.CanvasObject {
	selectedIndex, note := 0, "It follows the element when that moves or grows."
	if mask.Element.IsTextOnly {
		selectedIndex = 1
		note = "The element's colour and size still count."
	}
	control := widgets.NewSegmentedControl([]string{"Whole element", "Only its text"}, selectedIndex, func(index int) {
		if index != selectedIndex {
			s.actions.IgnoreOnlyText.RunIfEnabled()
		}
	})
	return []fyne.CanvasObject{control, newParagraph(note, widgets.CaptionText)}
}

func (s masksSection) newMaskRow(index int, mask baseline.Mask) fyne.CanvasObject {
	label := cmp.Or(mask.Name, mask.Box.String())
	icon := theme.IconMask
	switch {
	case mask.IsExact():
		label = cmp.Or(mask.Name, "Exact change")
		icon = theme.IconEqual
	case mask.FollowsElement():
		label = cmp.Or(mask.Name, mask.Element.String())
	case mask.Shared:
		label += labelSeparator + format.MaskScope(mask.SharedMask)
	}
	row := widgets.NewRow(0,
		widgets.WithMinSize(6, 1),
		widgets.NewIconView(icon, theme.Blue).Image,
		widgets.WithMinSize(6, 1),
		widgets.WithFlexGrow(widgets.NewText(label, widgets.BodyText)),
	)
	if s.masks.CanEdit() {
		for _, action := range []*widgets.Action{s.actions.EditMask, s.actions.DeleteMask} {
			row.Objects = append(row.Objects, s.builder.newRowButton(action, func() {
				s.masks.SelectMask(index)
				action.RunIfEnabled()
			}))
		}
	}
	content := widgets.WithMinSize(0, theme.ControlHeight, row)
	return widgets.NewContentButton(label, content, index == s.comparison.MaskIndex, func() { s.masks.SelectMask(index) })
}
