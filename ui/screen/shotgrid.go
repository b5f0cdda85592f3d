package screen

import (
	"image"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/ui/imagecache"
	"redline/ui/scene"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

var shotTileMetrics = tileMetrics{minWidth: 230, textHeight: theme.SpaceSmall + summaryLineHeight + cardFooterHeight - 4, imageRatio: 0.56, minImageHeight: 90}

// shotGridPage has a thumbnail of every shot, worst first.
type shotGridPage struct {
	app     *state.App
	loader  *closeupLoader
	tooltip *widgets.Tooltip

	root    *fyne.Container
	header  *pageHeader
	notices *pageNotices
	marks   *markFilter
	grid    *widgets.Grid
	items   []queue.Item
}

func newShotGridPage(options Options, loader *closeupLoader) *shotGridPage {
	p := &shotGridPage{
		app: options.App, loader: loader, tooltip: options.Controls.Tooltip,
		notices: newPageNotices(), marks: newMarkFilter(&options.App.List),
	}
	p.header = newPageHeader(p.marks.root)
	p.header.title.SetText("All shots")
	p.grid = widgets.NewGrid(p)
	p.grid.OnTilesBound = loader.scheduleRequests
	p.root = newGridPage(p.header.root, p.notices, p.grid)
	return p
}

func (p *shotGridPage) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeRows | state.ChangeStatus) {
		return
	}
	p.items = p.app.List.VisibleItems()
	p.header.details.SetText(formatStatusCounts(&p.app.List))
	p.marks.updateButtons(p.app.List.CountMarked)
	var explanation placeholder
	if len(p.items) == 0 {
		explanation = choosePlaceholder(p.app)
	}
	widgets.SetVisible(p.header.root, len(p.app.Queue.Items) > 0)
	p.notices.updateNotices(p.app.Session.Err, explanation)
	widgets.Relayout(p.root)
	if change.HasAny(state.ChangeRows) {
		p.grid.Reload()
	}
}

func formatStatusCounts(list *state.ShotList) string {
	counts := map[compare.Status]int{}
	for _, count := range list.CountByStatus() {
		counts[count.Status] = count.Count
	}
	return format.StatusCounts(counts)
}

// ComputeLayout implements widgets.GridSource.
func (p *shotGridPage) ComputeLayout(size fyne.Size) widgets.GridLayout {
	return shotTileMetrics.computeLayout(size, len(p.items))
}

// ActivateTile implements widgets.GridSource.
func (p *shotGridPage) ActivateTile(index int) { p.app.Pages.OpenShot(p.items[index].Shot) }

func (p *shotGridPage) panelSize() fyne.Size {
	return shotTileMetrics.computeImageArea(p.grid.Layout()).SubtractWidthHeight(2, 2)
}

// newRequest asks for the capture alone or, for a removed shot, the baseline in its place.
func (p *shotGridPage) newRequest(item *queue.Item) imagecache.CloseupRequest {
	request := p.loader.newRequest(item, record.Occurrence{}, p.panelSize())
	request.Images = [2]record.Image{scene.After: item.Capture}
	if item.Capture.Width == 0 {
		request.Images[scene.After] = item.Baseline
	}
	return request
}

func (p *shotGridPage) listRequests() []imagecache.CloseupRequest {
	var requests []imagecache.CloseupRequest
	first, end := extendRange(p.grid)
	for index := first; index < end; index++ {
		requests = append(requests, p.newRequest(&p.items[index]))
	}
	return requests
}

func (p *shotGridPage) rebindCloseups() { p.grid.RebindTiles() }

// shotTile is the tile of one shot.
type shotTile struct {
	page  *shotGridPage
	index int

	root, footer     *fyne.Container
	frame            *tileFrame
	thumbnail        *closeupPanel
	name             *widgets.Text
	status, comments *indicatorView
}

// NewTile implements widgets.GridSource.
func (p *shotGridPage) NewTile() widgets.Tile {
	t := &shotTile{
		page: p, thumbnail: newCloseupPanel(1), name: widgets.NewText("", widgets.StrongText),
		status: newIndicatorView(), comments: newIndicatorView(),
	}
	t.footer = widgets.NewRow(0, t.status.root, widgets.WithFlexGrow(), t.comments.root)
	t.frame = newTileFrame(func() { p.ActivateTile(t.index) }, t.thumbnail.root, t.name, t.footer)
	t.frame.onHover = func(hovered bool) {
		p.tooltip.HideLabel()
		if hovered && t.index < len(p.items) {
			previewShot(p.app, p.tooltip, t.frame, p.items[t.index].Shot)
		}
	}
	t.root = t.frame.newRoot()
	return t
}

// previewShot shows the whole name of the shot under the pointer, and prepares its scene.
func previewShot(app *state.App, tooltip *widgets.Tooltip, frame *tileFrame, name shot.Name) {
	app.Pages.PrefetchShot(name)
	if app.Session.Labels.Label(name) != string(name) || !widgets.StrongText.Fits(string(name), frame.button.Size().Width/2) {
		tooltip.ScheduleLabel(frame.button, string(name))
	}
}

// Object implements widgets.Tile.
func (t *shotTile) Object() fyne.CanvasObject { return t.root }

// BindTile implements widgets.Tile.
func (t *shotTile) BindTile(index int, isFocused bool) {
	const padding = tileInset - tileMargin
	page, item := t.page, &t.page.items[index]
	t.index = index
	t.frame.bindFrame("Open shot "+string(item.Shot), isFocused)
	request, panelSize := page.newRequest(item), page.panelSize()
	closeup, isRendered := page.loader.cache.Get(request)
	t.thumbnail.setBounds(fyne.NewPos(padding, padding), panelSize, 0)
	t.thumbnail.showImage([]*image.RGBA{closeup.Marked}, 0, describeMissingImage(request.Images[scene.After], isRendered))
	t.name.SetText(page.app.Session.Labels.Label(item.Shot))
	t.status.setIndicator(itemIndicator(*item))
	t.comments.setIndicator(newCommentIndicator(page.app.Queue.Outline.CommentCountByShot[item.Shot]))
	t.frame.setBounds(t.name, panelSize.Height+2+theme.SpaceSmall, summaryLineHeight)
	t.frame.setBounds(t.footer, panelSize.Height+2+theme.SpaceSmall+summaryLineHeight, cardFooterHeight)
	widgets.Relayout(t.footer)
}
