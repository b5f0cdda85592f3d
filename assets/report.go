package assets

import _ "embed" // for the files below

// The parts of report.html. ReportPage has a {{name}} for each thing that is put into it.
var (
	//go:embed report/page.html
	ReportPage string
	//go:embed report/page.css
	ReportStyle string
	// ReportScript is one script, in which each file uses the declarations of those before it.
	ReportScript = reportDOMScript + reportAddressScript + reportStageScript + reportOverviewScript + reportPageScript
)

var (
	//go:embed report/dom.js
	reportDOMScript string
	//go:embed report/address.js
	reportAddressScript string
	//go:embed report/stage.js
	reportStageScript string
	//go:embed report/overview.js
	reportOverviewScript string
	//go:embed report/page.js
	reportPageScript string
)
