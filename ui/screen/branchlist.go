package screen

import (
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// branchListPage lists the branches or the recent commits that change images, under the project's baselines.
type branchListPage struct {
	app     *state.App
	actions *Actions

	root                                       *fyne.Container
	header                                     *pageHeader
	notices                                    *pageNotices
	baselines                                  *baselineStrip
	branchesButton, commitsButton, fetchButton *widgets.Button
	searchField                                *widgets.TextField
	grid                                       *widgets.Grid
	rows                                       []state.BranchRow
}

func newBranchListPage(options Options) *branchListPage {
	const searchWidth = 240
	branches, actions := &options.App.Branches, options.Actions
	p := &branchListPage{app: options.App, actions: actions, notices: newPageNotices(), baselines: newBaselineStrip(options)}
	p.grid = widgets.NewGrid(p)
	p.fetchButton = options.Controls.NewActionButton(actions.FetchBranches, widgets.ButtonProps{})
	p.header = newPageHeader(options.Controls.NewActionButton(actions.ReviewBranch, widgets.ButtonProps{Label: actions.ReviewBranch.Name}), p.fetchButton)
	p.branchesButton = p.newKindButton("List the branches", false)
	p.commitsButton = p.newKindButton("List the commits", true)
	p.searchField = widgets.NewTextField("Search by name or author", branches.Search)
	p.searchField.OnChanged = func(text string) {
		branches.SetSearch(text)
		p.grid.ResetView(0)
	}
	inboxButton := options.Controls.NewActionButton(actions.ShowInbox, widgets.ButtonProps{Label: actions.ShowInbox.Name})
	filters := widgets.NewRow(theme.SpaceSmall,
		widgets.ButtonGroup(p.branchesButton, p.commitsButton, inboxButton), widgets.WithFlexGrow(), widgets.WithMinSize(searchWidth, 0, p.searchField),
	)
	top := widgets.NewColumn(0, p.header.root, p.baselines.root, widgets.WithPadding(pageMargin, theme.SpaceTiny, filters))
	p.root = newGridPage(top, p.notices, p.grid)
	return p
}

func (p *branchListPage) newKindButton(name string, showsCommits bool) *widgets.Button {
	return widgets.NewButton(widgets.ButtonProps{Label: name}, func() {
		p.app.Branches.ShowCommits(showsCommits)
		p.grid.ResetView(0)
	})
}

func (p *branchListPage) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeRows | state.ChangeStatus) {
		return
	}
	branches := &p.app.Branches
	p.header.title.SetText(p.app.Session.ProjectName())
	p.header.details.SetText(p.describeListing())
	p.fetchButton.SetProps(widgets.ButtonProps{
		Label: "Fetch", Icon: p.actions.FetchBranches.Icon, Emphasis: widgets.Normal, Disabled: !p.actions.FetchBranches.IsEnabled(),
	})
	widgets.SetVisible(p.fetchButton, branches.HasRemote)
	p.branchesButton.SetProps(widgets.ButtonProps{Label: "Branches", Key: format.Number(len(branches.Branches)), Checked: !branches.ShowsCommits})
	p.commitsButton.SetProps(widgets.ButtonProps{Label: "Recent commits", Key: format.Number(len(branches.Commits)), Checked: branches.ShowsCommits})
	if change.HasAny(state.ChangeRows) {
		p.rows = branches.ListRows()
		p.baselines.rebuildContent()
	}
	p.notices.updateNotices(p.app.Session.Err, p.choosePlaceholder())
	widgets.Relayout(p.root)
	if change.HasAny(state.ChangeRows) {
		p.grid.Reload()
	}
}

func (p *branchListPage) describeListing() string {
	switch branches := &p.app.Branches; {
	case branches.ShowsCommits:
		return "Commits that changed images. Opening one changes none of your files."
	case branches.Base.Commit != "":
		return "Branches that change images, compared with " + branches.Base.ShortName() + ". Opening one changes none of your files."
	}
	return ""
}

func (p *branchListPage) choosePlaceholder() placeholder {
	switch branches := &p.app.Branches; {
	case len(p.rows) > 0:
		return placeholder{}
	case !branches.IsLoaded:
		return placeholder{title: "Reading the branches…"}
	case branches.IsOutsideRepository():
		return placeholder{"This folder has no branches", "It is not in a git repository."}
	case branches.Err != nil:
		return placeholder{"The branches cannot be listed", widgets.FormatSentence(branches.Err.Error())}
	case strings.TrimSpace(branches.Search) != "":
		return placeholder{"Nothing matches", "Try a branch’s name, a word of its title, or its author."}
	case branches.ShowsCommits:
		return placeholder{title: "No recent commit changes an image"}
	case branches.HasRemote:
		return placeholder{"No branch changes an image", "Press Fetch to look for new ones. New screenshots appear as they arrive."}
	}
	return placeholder{"No branch changes an image", "New screenshots appear as they arrive."}
}

// ComputeLayout implements widgets.GridSource.
func (p *branchListPage) ComputeLayout(size fyne.Size) widgets.GridLayout {
	return widgets.GridLayout{TileCount: len(p.rows), ColumnCount: 1, TileSize: fyne.NewSize(size.Width, 2*tileInset+branchCardContentHeight)}
}

// ActivateTile implements widgets.GridSource.
func (p *branchListPage) ActivateTile(index int) {
	p.app.Branches.OpenCandidate(p.rows[index].Candidate)
}

const branchCardContentHeight = 36

var reviewStatusIndicators = map[state.ReviewStatus]theme.Indicator{
	state.ReviewStarted:  {Icon: theme.IconRing, Role: theme.Muted, Label: "In review"},
	state.ReviewPassed:   {Icon: theme.IconCheck, Role: theme.Green, Label: "Reviewed"},
	state.ReviewOutdated: {Icon: theme.IconDot, Role: theme.Amber, Label: "Updated since you looked"},
}

// branchCard is the tile of one branch or commit.
type branchCard struct {
	page  *branchListPage
	index int

	root, content         *fyne.Container
	frame                 *tileFrame
	title, details, count *widgets.Text
	status                *indicatorView
}

// NewTile implements widgets.GridSource.
func (p *branchListPage) NewTile() widgets.Tile {
	c := &branchCard{
		page: p, status: newIndicatorView(), title: widgets.NewText("", widgets.StrongText),
		details: widgets.NewText("", widgets.CaptionText), count: widgets.NewText("", widgets.MutedText),
	}
	c.content = widgets.NewRow(theme.SpaceMedium,
		widgets.WithFlexGrow(widgets.NewColumn(2, c.title, c.details)), c.status.root, c.count, widgets.NewIconView(theme.IconRight, theme.Faint).Image,
	)
	c.frame = newTileFrame(func() { p.ActivateTile(c.index) }, c.content)
	c.root = c.frame.newRoot()
	return c
}

// Object implements widgets.Tile.
func (c *branchCard) Object() fyne.CanvasObject { return c.root }

// BindTile implements widgets.Tile.
func (c *branchCard) BindTile(index int, isFocused bool) {
	row := c.page.rows[index]
	c.index = index
	c.frame.bindFrame("Review "+row.Head.ShortName(), isFocused)
	c.title.SetText(row.Title)
	c.details.SetText(strings.Join([]string{row.Head.ShortName(), row.Author, formatTime(row.At)}, labelSeparator))
	c.count.SetText(format.Count(row.FileCount, "image"))
	c.status.setIndicator(reviewStatusIndicators[row.Status])
	c.frame.setBounds(c.content, 0, branchCardContentHeight)
	widgets.Relayout(c.content)
}
