package dialog

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"redline/internal/check"
	"redline/internal/format"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// effectsPreview lists the results that an edit would change, and enables the dialog's confirm button.
type effectsPreview struct {
	host        *Host
	root        *fyne.Container
	width       float32
	maxRowCount int
	confirm     *widgets.Button
	cancel      context.CancelFunc
}

func newEffectsPreview(host *Host, width float32, maxRowCount int, onSave func()) *effectsPreview {
	return &effectsPreview{
		host: host, root: widgets.NewColumn(theme.SpaceTiny), width: width, maxRowCount: maxRowCount,
		confirm: host.newConfirmButton("Save", onSave), cancel: func() {},
	}
}

func (p *effectsPreview) cancelPending() { p.cancel() }

func (p *effectsPreview) setLines(lines ...fyne.CanvasObject) {
	widgets.SetChildren(p.root, lines...)
	p.host.relayoutModal()
}

// disableSave displays text as the reason why there is nothing to save.
func (p *effectsPreview) disableSave(text string, style widgets.TextStyle) {
	p.cancelPending()
	p.confirm.SetEnabled(false)
	p.setLines(widgets.NewParagraph(text, style, p.width))
}

func (p *effectsPreview) showError(err error) {
	p.disableSave(widgets.FormatSentence(err.Error()), widgets.BodyText.WithRole(theme.Problem))
}

// trackPreview replaces the pending preview with one that was started with showEffects as its callback.
func (p *effectsPreview) trackPreview(cancel context.CancelFunc) {
	p.cancelPending()
	p.cancel = cancel
	p.confirm.SetEnabled(true)
	p.setLines(widgets.NewText("Judging the run with this…", widgets.MutedText))
}

func (p *effectsPreview) showEffects(effects []check.Effect, err error) {
	if err != nil {
		p.showError(err)
		return
	}
	if len(effects) == 0 {
		p.setLines(widgets.NewText("No shot in this run gets another result.", widgets.MutedText))
		return
	}
	lines := []fyne.CanvasObject{widgets.NewText(format.Count(len(effects), "shot")+" would get another result", widgets.StrongText)}
	for _, effect := range effects[:min(len(effects), p.maxRowCount)] {
		lines = append(lines, newEffectRow(effect))
	}
	if omittedCount := len(effects) - p.maxRowCount; omittedCount > 0 {
		lines = append(lines, widgets.NewText(fmt.Sprintf("and %d more", omittedCount), widgets.CaptionText))
	}
	p.setLines(lines...)
}

func newEffectRow(effect check.Effect) fyne.CanvasObject {
	before, after := theme.StatusIndicator(effect.Before.Status), theme.StatusIndicator(effect.After.Status)
	if effect.Before.Status == effect.After.Status {
		before, after = theme.VerdictIndicator(effect.Before.Verdict), theme.VerdictIndicator(effect.After.Verdict)
	}
	return widgets.NewRow(6,
		widgets.WithFlexGrow(widgets.NewText(string(effect.Before.Shot), widgets.BodyText)),
		widgets.NewText(before.Label+" →", widgets.CaptionText),
		widgets.NewBadge(after),
	)
}
