package dialog

import (
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/internal/config"
	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	settingsFormWidth    = 470
	settingsEffectsWidth = 280
)

// basicSettings are those that need no knowledge of how images are compared. The others are under Advanced.
var basicSettings = []config.Key{"shift", "size", "on_new", "references"}

// SettingsOptions are the inputs of ShowSettings.
type SettingsOptions struct {
	// CurrentShot, if set, is offered as a scope besides the whole project.
	CurrentShot shot.Name
	// IsUntrusted adds a button that calls OnShowTrust.
	IsUntrusted       bool
	OnShowTrust       func()
	OnShowLLMSettings func()
}

// settingsDialog edits the settings of the project or of one shot, and previews the effect.
type settingsDialog struct {
	host          *Host
	settings      *state.Settings
	config        config.Config
	edit          config.SettingsEdit
	form          *fyne.Container
	scroll        *container.Scroll
	preview       *effectsPreview
	showsAdvanced bool
}

// ShowSettings opens the project's settings.
func ShowSettings(host *Host, settings *state.Settings, options SettingsOptions) {
	const maxEffectCount = 11
	const width = settingsFormWidth + 2*theme.SpaceLarge + 1 + settingsEffectsWidth
	settings.LoadConfig(func(loaded config.Config) {
		d := &settingsDialog{host: host, settings: settings, config: loaded, form: widgets.NewColumn(formRowGap)}
		d.preview = newEffectsPreview(host, settingsEffectsWidth, maxEffectCount, func() { settings.SaveEdit(d.edit) })
		host.showModal(modalSpec{
			title: "Settings", width: width, body: d.buildBody(options),
			confirm: d.preview.confirm, onClosed: d.preview.cancelPending,
		})
		d.loadScope("")
	})
}

func (d *settingsDialog) buildBody(options SettingsOptions) fyne.CanvasObject {
	scopes := []shot.Name{"", options.CurrentShot}
	scopeLabels := []string{"The whole project"}
	if options.CurrentShot != "" {
		scopeLabels = append(scopeLabels, "Only this shot")
	}
	scopeControl := widgets.NewSegmentedControl(scopeLabels, 0, func(index int) { d.loadScope(scopes[index]) })
	llmButton := widgets.NewButton(widgets.ButtonProps{Label: "Model…", Icon: theme.IconModel, Emphasis: widgets.Normal}, options.OnShowLLMSettings)

	reservedHeight := float32(190)
	if options.IsUntrusted {
		reservedHeight += theme.ControlHeight + theme.SpaceSmall
	}
	formHeight := min(float32(len(config.SettingTable))*(formRowHeight+formRowGap), d.host.windowHeight()-reservedHeight)
	d.scroll = container.NewVScroll(d.form)
	formColumn := widgets.NewColumn(theme.SpaceSmall,
		widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(scopeControl), llmButton),
		widgets.WithMinSize(0, formHeight, d.scroll),
	)
	body := widgets.NewPanes(
		widgets.WithMinSize(settingsFormWidth, 0, formColumn),
		widgets.WithPadding(theme.SpaceLarge, 0, widgets.NewSeparator()),
		widgets.WithMinSize(settingsEffectsWidth, 0, widgets.WithLabel("Effect on this run", d.preview.root)),
	)
	if !options.IsUntrusted {
		return body
	}
	trustReminder := widgets.NewRow(theme.SpaceSmall,
		widgets.WithFlexGrow(widgets.NewText("Webhooks and downloads are off until you trust this project.", widgets.MutedText)),
		widgets.NewButton(widgets.ButtonProps{Label: "Trust…", Emphasis: widgets.Normal}, options.OnShowTrust),
	)
	return widgets.NewColumn(theme.SpaceSmall, trustReminder, body)
}

// loadScope fills the form with the settings of the shot name or, for "", of the project.
func (d *settingsDialog) loadScope(name shot.Name) {
	d.edit = config.SettingsEdit{Shots: shot.EscapeGlob(string(name)), Values: config.Values{}}
	scope := d.config
	if name == "" {
		scope.Rules = scope.Rules[:min(len(scope.Rules), 1)]
	}
	effective, _ := scope.ResolveSettings(name)
	var rows []fyne.CanvasObject
	advancedRows := widgets.NewColumn(formRowGap)
	for _, setting := range config.SettingTable {
		row := newFormRow(setting.Label, formRowHeight, d.newControl(setting, setting.FormatValue(effective)))
		if slices.Contains(basicSettings, setting.Key) {
			rows = append(rows, row)
		} else {
			advancedRows.Objects = append(advancedRows.Objects, row)
		}
	}
	widgets.SetChildren(d.form, append(rows, d.newAdvancedToggle(advancedRows), advancedRows)...)
	d.updatePreview()
}

// newAdvancedToggle returns the button that shows and hides rows.
func (d *settingsDialog) newAdvancedToggle(rows fyne.CanvasObject) fyne.CanvasObject {
	button := widgets.NewButton(widgets.ButtonProps{}, nil)
	update := func() {
		props := widgets.ButtonProps{Label: "Advanced", Icon: theme.IconRight}
		if d.showsAdvanced {
			props.Icon = theme.IconDown
		}
		button.SetProps(props)
		widgets.SetVisible(rows, d.showsAdvanced)
	}
	button.OnTap = func() {
		d.showsAdvanced = !d.showsAdvanced
		update()
		d.scroll.Refresh()
		widgets.Relayout(d.form)
	}
	update()
	return widgets.NewRow(0, button)
}

func (d *settingsDialog) newControl(setting config.Setting, original string) fyne.CanvasObject {
	setValue := func(value string) {
		if value == original {
			delete(d.edit.Values, setting.Key)
		} else {
			d.edit.Values[setting.Key] = strings.TrimSpace(value)
		}
		d.updatePreview()
	}
	if setting.Choices == nil {
		field := widgets.NewTextField("default", original)
		field.OnChanged = setValue
		help := widgets.NewText(setting.Help, widgets.CaptionText)
		return widgets.NewRow(theme.SpaceSmall, widgets.WithMinSize(shortFieldWidth, 0, field), widgets.WithFlexGrow(help))
	}
	labels := setting.Choices
	if isBoolean := labels[0] == "false"; isBoolean {
		labels = []string{"no", "yes"}
	}
	return widgets.NewSegmentedControl(labels, slices.Index(setting.Choices, original), func(index int) { setValue(setting.Choices[index]) })
}

func (d *settingsDialog) updatePreview() {
	if len(d.edit.Values) == 0 {
		hint := "Change a setting to see what it does here, before anything is saved. Settings go into " + config.FileName + "."
		d.preview.disableSave(hint, widgets.MutedText)
		return
	}
	// An empty value restores the default, and needs no validation.
	nonEmpty := maps.Clone(d.edit.Values)
	maps.DeleteFunc(nonEmpty, func(_ config.Key, value string) bool { return value == "" })
	if err := nonEmpty.Validate(); err != nil {
		d.preview.showError(err)
		return
	}
	edit := config.SettingsEdit{Shots: d.edit.Shots, Values: maps.Clone(d.edit.Values)}
	d.preview.trackPreview(d.settings.PreviewEdit(edit, d.preview.showEffects))
}
