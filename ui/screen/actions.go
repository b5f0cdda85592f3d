package screen

import (
	"redline/ui/widgets"
)

// Actions are the actions for which panes have buttons or menu items. Package ui declares them.
type Actions struct {
	OpenProject, OpenDemo, CloseProject                 *widgets.Action
	CheckAll, ReviewBranch, Capture, CancelCapture      *widgets.Action
	ShowBranches, FetchBranches, Clone, CancelOperation *widgets.Action
	Settings, LLMSettings, Commit, Help                 *widgets.Action
	Undo, Redo, CopyCrop, SaveCrop, CopyReadout         *widgets.Action
	Approve, ApproveCause, ApproveAsNew                 *widgets.Action
	ApproveDirectory, ApproveChanged, ApproveAll        *widgets.Action
	Reject, Withdraw, Reset                             *widgets.Action
	RestoreSealed, KeepOurs, KeepTheirs                 *widgets.Action
	Explain, EditAssertions                             *widgets.Action
	ApproveTicked, WithdrawCause, Comment               *widgets.Action
	ToggleMarks, BlinkSheet                             *widgets.Action
	NextCause, PreviousCause, NextUndecided             *widgets.Action
	FinishReview, CopyMarkdown, SaveReview              *widgets.Action
	ShowGrid, GoBack                                    *widgets.Action
	ShowOverview, ShowBaselines                         *widgets.Action
	NextChange, PreviousChange                          *widgets.Action
	ToggleAlignment, ToggleNoise                        *widgets.Action
	ToggleOutlines, ToggleExport                        *widgets.Action
	ZoomIn, ZoomOut, ZoomToFit, ZoomToWidth             *widgets.Action
	ZoomToActualSize                                    *widgets.Action
	PanTool, MaskTool, RulerTool                        *widgets.Action
	IgnoreRegion, AddMask, EditMask, DeleteMask         *widgets.Action
	SealBaseline, RestoreVersion                        *widgets.Action
	PromoteVariant, ClearVariant                        *widgets.Action
	IgnoreExactly, IgnoreOnlyText, Swap                 *widgets.Action
	ChooseExport, ChooseExportDirectory                 *widgets.Action
	ShowInbox, PostReview                               *widgets.Action
	// Nudges moves left, up, down and right.
	Nudges []*widgets.Action
	// ViewModes is ordered like scene.Modes.
	ViewModes []*widgets.Action
}
