package dialog

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/shot"
	"redline/ui/imagecache"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	maskDialogWidth   = 560
	sampleWidth       = 104
	sampleHeight      = 78
	samplesPerPage    = 5
	defaultMaskHeight = 64
)

// maskDialog edits the name and the coordinates of an ignore region, and the shots that it applies to.
type maskDialog struct {
	masks        *state.Masks
	edit         baseline.MaskEdit
	mask         baseline.Mask
	baselineSize image.Point
	displayScale float64
	labels       shot.Labels

	// fields are left, top, width and height.
	fields    [4]*widgets.TextField
	nameField *widgets.TextField
	preview   *effectsPreview
	// samples shows the mask on some affected shots, starting at firstSampleIndex.
	samples          *fyne.Container
	firstSampleIndex int
	nextPageButton   *widgets.Button
	thumbnails       *imagecache.Thumbnails
}

// ShowMask edits the current shot's mask at maskIndex or, for state.NoIndex, a new one around the
// selected region. displayScale is in screen pixels per point.
func ShowMask(host *Host, app *state.App, maskIndex int, displayScale float64) {
	const maxEffectCount, samplesHeight, previewHeight = 2, sampleHeight + 54, 78
	d := &maskDialog{
		masks:        &app.Masks,
		edit:         baseline.MaskEdit{Shot: app.List.Current},
		baselineSize: app.Comparison.Scene.MaskSize(),
		displayScale: displayScale,
		labels:       app.Session.Labels,
		samples:      widgets.NewColumn(6),
	}
	if maskIndex == state.NoIndex {
		d.mask = baseline.NewOwnMask(compare.MaskFromRect(d.suggestBox(&app.Comparison)))
	} else {
		d.mask = app.Comparison.Masks[maskIndex]
		d.edit.Remove = new(d.mask)
	}
	d.thumbnails = app.Session.NewThumbnails(theme.Backdrop(1), d.updateSamples)
	d.nextPageButton = widgets.NewButton(widgets.ButtonProps{Label: "Show others"}, func() {
		d.firstSampleIndex += samplesPerPage
		d.updateSamples()
	})
	d.preview = newEffectsPreview(host, maskDialogWidth, maxEffectCount, func() { d.masks.ApplyEdit(d.edit) })
	d.nameField = widgets.NewTextField("Such as Clock", d.mask.Name)
	d.nameField.OnChanged = func(string) { d.updatePreview() }
	coordinates := d.buildCoordinateFields()
	scope := widgets.WithLabel("Applies to", d.buildScopeControl(len(app.List.Variants()) > 1))
	if d.mask.IsExact() {
		coordinates.Hide()
		scope = newDescription("This ignores one exact change on this shot. Any other change in its area still counts.", maskDialogWidth)
	} else if d.mask.FollowsElement() {
		coordinates.Hide()
		scope = newDescription("This follows "+d.mask.Element.String()+" on this shot.", maskDialogWidth)
	}
	body := widgets.NewColumn(theme.SpaceMedium,
		widgets.NewRow(theme.SpaceMedium, widgets.NewText("Name", widgets.HeadingText), widgets.WithFlexGrow(d.nameField)),
		coordinates,
		scope,
		widgets.WithMinSize(0, samplesHeight, d.samples),
		widgets.WithMinSize(0, previewHeight, d.preview.root),
	)
	host.showModal(modalSpec{
		title: "Ignore region", width: maskDialogWidth, body: body,
		confirm: d.preview.confirm, focus: d.nameField, onClosed: d.preview.cancelPending,
	})
	d.updatePreview()
}

func (d *maskDialog) suggestBox(comparison *state.Comparison) image.Rectangle {
	if region, found := comparison.CurrentRegion(); found {
		if box := d.masks.SuggestBox(region.Rect()); !box.Empty() {
			return box
		}
	}
	return image.Rect(0, 0, d.baselineSize.X, min(d.baselineSize.Y, defaultMaskHeight))
}

func (d *maskDialog) buildCoordinateFields() fyne.CanvasObject {
	row := widgets.NewRow(theme.SpaceSmall)
	for i, label := range []string{"Left", "Top", "Width", "Height"} {
		d.fields[i] = widgets.NewTextField("", d.mask.Box.Lengths()[i].String())
		d.fields[i].OnChanged = func(string) { d.updatePreview() }
		row.Add(widgets.WithFlexGrow(widgets.WithLabel(label, d.fields[i])))
	}
	row.Add(widgets.WithLabel("In", newToggle("Pixels", "Percent", d.mask.Box.Width.Percent, d.convertUnit)))
	return row
}

func (d *maskDialog) buildScopeControl(hasVariants bool) fyne.CanvasObject {
	name := d.edit.Shot
	labels := []string{"This shot"}
	scopes := []baseline.Mask{{}}
	addScope := func(label string, scope config.SharedMask) {
		labels = append(labels, label)
		scopes = append(scopes, baseline.Mask{SharedMask: scope, Shared: true})
	}
	if directory := name.Directory(); directory != "" {
		addScope("This folder", config.SharedMask{Shots: shot.EscapeGlob(directory) + "/**"})
	}
	if hasVariants {
		addScope("This variant", config.SharedMask{Variants: []shot.Variant{name.Variant()}})
	}
	addScope("Every shot", config.SharedMask{})
	selectedIndex := slices.IndexFunc(scopes, func(scope baseline.Mask) bool {
		scope.Box = d.mask.Box
		scope.States = d.mask.States
		scope.Element = d.mask.Element
		return scope.Equal(d.mask)
	})
	if selectedIndex < 0 {
		selectedIndex = len(scopes)
		addScope(format.MaskScope(d.mask.SharedMask), d.mask.SharedMask)
	}
	return widgets.NewSegmentedControl(labels, selectedIndex, func(index int) {
		d.mask = scopes[index]
		d.updatePreview()
	})
}

func (d *maskDialog) parseFields() (compare.Mask, error) {
	return compare.NewMask(d.fields[0].Text, d.fields[1].Text, d.fields[2].Text, d.fields[3].Text)
}

func (d *maskDialog) convertUnit(toPercent bool) {
	box, err := d.parseFields()
	if err != nil || box.Rect(d.baselineSize).Empty() {
		return
	}
	for i, length := range box.ConvertUnits(toPercent, d.baselineSize).Lengths() {
		d.fields[i].SetText(length.String())
	}
}

func (d *maskDialog) updatePreview() {
	box, err := d.parseFields()
	if err == nil && !d.mask.Shared && box.Rect(d.baselineSize).Empty() {
		err = fmt.Errorf("that is outside the baseline, which is %d × %d", d.baselineSize.X, d.baselineSize.Y)
	}
	name := strings.TrimSpace(d.nameField.Text)
	if err := cmp.Or(err, config.CheckMaskName(name)); err != nil {
		d.preview.showError(err)
		return
	}
	d.mask.Box = box
	d.mask.Name = name
	d.edit.Add = new(d.mask)
	d.updateSamples()
	d.preview.trackPreview(d.masks.PreviewEdit(d.edit, d.preview.showEffects))
}

func (d *maskDialog) updateSamples() {
	items := d.masks.AffectedItems(d.edit.Shot, &d.mask)
	if d.firstSampleIndex >= len(items) {
		d.firstSampleIndex = 0
	}
	row := widgets.NewRow(theme.SpaceSmall)
	for _, item := range items[d.firstSampleIndex:min(len(items), d.firstSampleIndex+samplesPerPage)] {
		stored := cmp.Or(item.Baseline, item.Capture)
		request := imagecache.ThumbnailRequest{Image: stored, Box: d.mask.Box.Rect(stored.Size()), Masked: true}
		thumbnail := widgets.NewThumbnail(d.thumbnails, request, fyne.NewSize(sampleWidth, sampleHeight), d.displayScale)
		caption := widgets.NewText(d.labels.Label(item.Shot), widgets.CaptionText)
		row.Add(widgets.WithMinSize(sampleWidth, 0, widgets.NewColumn(theme.SpaceTiny, thumbnail, caption)))
	}
	area := d.mask.Box.Rect(d.baselineSize)
	title := fmt.Sprintf("Covers %s of this shot", format.Percent(area.Dx()*area.Dy(), d.baselineSize.X*d.baselineSize.Y))
	if len(items) > 1 {
		title += ", and applies to " + format.Count(len(items)-1, "other")
	}
	widgets.SetVisible(d.nextPageButton, len(items) > samplesPerPage)
	heading := widgets.NewRow(0, widgets.WithFlexGrow(widgets.NewText(title, widgets.HeadingText)), d.nextPageButton)
	widgets.SetChildren(d.samples, widgets.WithMinSize(0, theme.ControlHeight, heading), row)
}
