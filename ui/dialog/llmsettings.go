package dialog

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/llm"
	"redline/internal/llm/wire"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const llmDialogWidth = 620

// servicePreset is a provider with its base URL.
type servicePreset struct {
	name     string
	provider wire.Provider
	url      string
}

var servicePresets = []servicePreset{
	{"None", "", ""},
	{"Anthropic", wire.Anthropic, wire.Anthropic.DefaultURL()},
	{"OpenAI", wire.OpenAI, wire.OpenAI.DefaultURL()},
	{"OpenRouter", wire.OpenAI, "https://openrouter.ai/api/v1"},
	{"Gemini", wire.OpenAI, "https://generativelanguage.googleapis.com/v1beta/openai"},
	{"Groq", wire.OpenAI, "https://api.groq.com/openai/v1"},
	{"Ollama", wire.OpenAI, "http://localhost:11434/v1"},
	{"Other", wire.OpenAI, ""},
}

func findPresetIndex(values llm.Values) int {
	provider := wire.Provider(values[llm.FieldProvider])
	baseURL := cmp.Or(values[llm.FieldURL], provider.DefaultURL())
	return max(0, slices.IndexFunc(servicePresets, func(preset servicePreset) bool {
		return preset.provider == provider && (provider != wire.OpenAI || preset.url == baseURL || preset.url == "")
	}))
}

// llmDialog edits the user's language model settings.
type llmDialog struct {
	host        *Host
	model       *state.LLMSettings
	values      llm.Values
	presetIndex int
	callCount   int
	// hasStoredKey is indexed by base URL, for those that were looked up in the keychain.
	hasStoredKey map[string]bool
	// editCount lets a test result for earlier values be discarded.
	editCount int

	keyField                             *widgets.TextField
	form, status                         *fyne.Container
	saveButton, testButton, forgetButton *widgets.Button
}

// ShowLLMSettings opens the language model settings.
func ShowLLMSettings(host *Host, model *state.LLMSettings) {
	model.LoadSavedValues(func(values llm.Values, callCount int, err error) {
		d := &llmDialog{
			host: host, model: model, values: values, presetIndex: findPresetIndex(values), callCount: callCount,
			hasStoredKey: map[string]bool{}, form: widgets.NewColumn(formRowGap), status: widgets.NewColumn(0),
		}
		d.showModal()
		if err != nil {
			d.setStatus(theme.Problem, err.Error())
		}
	})
}

func (d *llmDialog) showModal() {
	const description = "A vision model can say whether a change matters, and check plain-English assertions. " +
		"These settings are yours, for every project on this computer."
	d.saveButton = newPrimaryButton("Save", d.saveValues)
	d.testButton = widgets.NewButton(widgets.ButtonProps{Label: "Test", Emphasis: widgets.Normal}, d.testConnection)
	d.forgetButton = widgets.NewButton(widgets.ButtonProps{Label: "Forget"}, d.deleteStoredKey)
	d.values[llm.FieldURL] = cmp.Or(d.values[llm.FieldURL], servicePresets[d.presetIndex].url)
	var presetNames []string
	for _, preset := range servicePresets {
		presetNames = append(presetNames, preset.name)
	}
	body := widgets.NewColumn(theme.SpaceMedium,
		newDescription(description, llmDialogWidth),
		widgets.NewSegmentedControl(presetNames, d.presetIndex, d.selectPreset),
		d.form,
		d.status,
	)
	if overrides := slices.Sorted(maps.Keys(llm.ReadEnvironmentValues())); len(overrides) > 0 {
		body.Add(widgets.NewNotice(theme.Amber, overrides[0].Variable()+" is set, and the environment comes before this page.", llmDialogWidth))
	}
	d.host.showModal(modalSpec{title: "Model", width: llmDialogWidth, body: body, confirm: d.saveButton})
	d.rebuildForm()
}

func (d *llmDialog) selectPreset(index int) {
	if index == d.presetIndex {
		return
	}
	d.presetIndex = index
	// The model name, the prices and the key do not apply to another service.
	d.values = llm.Values{
		llm.FieldProvider:     string(servicePresets[index].provider),
		llm.FieldURL:          servicePresets[index].url,
		llm.FieldMonthlyLimit: d.values[llm.FieldMonthlyLimit],
		llm.FieldOpinions:     d.values[llm.FieldOpinions],
		llm.FieldTimeout:      d.values[llm.FieldTimeout],
	}
	d.rebuildForm()
}

func (d *llmDialog) newTextField(name llm.Field, placeholder string) *widgets.TextField {
	field := widgets.NewTextField(placeholder, d.values[name])
	field.OnChanged = func(text string) {
		d.values[name] = strings.TrimSpace(text)
		d.validateValues()
	}
	return field
}

func (d *llmDialog) newNumberField(name llm.Field, placeholder string) fyne.CanvasObject {
	return widgets.WithMinSize(shortFieldWidth, 0, d.newTextField(name, placeholder))
}

// newYesNoField returns a control for a value whose default is "yes".
func (d *llmDialog) newYesNoField(name llm.Field, yesLabel, noLabel string) fyne.CanvasObject {
	return newToggle(yesLabel, noLabel, d.values[name] == "no", func(isNo bool) {
		d.values[name] = "yes"
		if isNo {
			d.values[name] = "no"
		}
		d.validateValues()
	})
}

func (d *llmDialog) rebuildForm() {
	d.keyField = widgets.NewTextField("", "")
	d.keyField.Password = true
	d.keyField.OnChanged = func(string) { d.validateValues() }
	if d.values[llm.FieldProvider] == "" {
		widgets.SetChildren(d.form)
	} else {
		modelField := d.newTextField(llm.FieldModel, "Its name, as the service spells it")
		widgets.SetChildren(d.form, d.buildRows(modelField)...)
		d.host.window.Canvas().Focus(modelField)
	}
	d.validateValues()
	d.findStoredKey()
}

func (d *llmDialog) buildRows(modelField *widgets.TextField) []fyne.CanvasObject {
	newRow := func(label string, controls ...fyne.CanvasObject) fyne.CanvasObject {
		return newFormRow(label, formRowHeight+2, widgets.NewRow(theme.SpaceSmall, controls...))
	}
	return []fyne.CanvasObject{
		newRow("Model", widgets.WithFlexGrow(modelField)),
		newRow("Address", widgets.WithFlexGrow(d.newTextField(llm.FieldURL, "Any endpoint that speaks OpenAI's Chat Completions"))),
		newRow("Key", widgets.WithFlexGrow(d.keyField), d.forgetButton, d.testButton),
		newRow("It reads", d.newYesNoField(llm.FieldVision, "Images and text", "Text only")),
		newRow("Second opinions", d.newYesNoField(llm.FieldOpinions, "On every failing shot", "Only when I press Explain")),
		newRow("Monthly limit",
			d.newNumberField(llm.FieldMonthlyLimit, "none"),
			widgets.NewText("calls; "+format.Number(d.callCount)+" answered so far this month", widgets.CaptionText)),
		newRow("Prices",
			d.newNumberField(llm.FieldInputPrice, "in"),
			d.newNumberField(llm.FieldOutputPrice, "out"),
			widgets.NewText("dollars for a million tokens in and out, to show what a run costs", widgets.CaptionText)),
	}
}

var llmFieldLabels = map[llm.Field]string{
	llm.FieldURL:          "Address",
	llm.FieldMonthlyLimit: "Monthly limit",
	llm.FieldInputPrice:   "Prices",
	llm.FieldOutputPrice:  "Prices",
}

func (d *llmDialog) validateValues() {
	d.editCount++
	settings, err := d.values.ParseSettings()
	// An empty URL must not default to a service that the user did not select.
	hasURL := d.values[llm.FieldURL] != ""
	isComplete := err == nil && settings.IsEnabled() && hasURL
	d.testButton.SetEnabled(isComplete)
	d.saveButton.SetEnabled(isComplete || err == nil && settings.Provider == "")
	widgets.SetVisible(d.forgetButton, d.hasStoredKey[settings.URL])
	d.keyField.SetPlaceHolder(d.describeKeySource(settings))
	if fieldErr, found := errors.AsType[*llm.FieldError](err); found {
		d.setStatus(theme.Problem, cmp.Or(llmFieldLabels[fieldErr.Field], string(fieldErr.Field))+": "+fieldErr.Cause.Error())
	} else {
		d.setStatus(theme.Blue, describeDataSent(settings, hasURL))
	}
}

func (d *llmDialog) describeKeySource(settings llm.Settings) string {
	switch {
	case settings.EnvironmentKey() != "":
		return "Taken from " + llm.KeyVariable
	case d.hasStoredKey[settings.URL]:
		return "Saved in the system's keychain"
	case settings.AllowsNoKey():
		return "A local server usually needs none"
	}
	return "It goes into the system's keychain"
}

func describeDataSent(settings llm.Settings, hasURL bool) string {
	recipient := "the address above"
	if parsed, err := url.Parse(settings.URL); err == nil && hasURL {
		recipient = parsed.Host
	}
	switch {
	case settings.Provider == "":
		return "With no model, no image leaves this computer"
	case !settings.Vision:
		return "Assertions and their pages' text go to " + recipient + ". No image does, so there are no second opinions"
	case settings.Opinions:
		return "Shots that fail on pixels, and shots with assertions, go to " + recipient +
			". A change that the model finds harmless passes the check, and waits for your approval"
	}
	return "Shots with assertions, and those that you ask about, go to " + recipient
}

func (d *llmDialog) setStatus(role theme.Role, text string) {
	widgets.SetChildren(d.status, widgets.NewNotice(role, widgets.FormatSentence(text), llmDialogWidth))
	d.host.relayoutModal()
}

func (d *llmDialog) findStoredKey() {
	settings, _ := d.values.ParseSettings()
	if !settings.IsEnabled() {
		return
	}
	d.model.FindStoredKey(settings, func(found bool) {
		d.hasStoredKey[settings.URL] = found
		if found {
			d.validateValues()
		}
	})
}

func (d *llmDialog) deleteStoredKey() {
	settings, _ := d.values.ParseSettings() // forgetButton is hidden while the values are invalid
	d.model.DeleteStoredKey(settings, func(err error) {
		d.hasStoredKey[settings.URL] = err != nil
		d.validateValues()
		if err != nil {
			d.setStatus(theme.Problem, err.Error())
		}
	})
}

func (d *llmDialog) testConnection() {
	settings, _ := d.values.ParseSettings() // testButton is disabled while the values are invalid
	editCount := d.editCount
	d.testButton.SetEnabled(false)
	d.setStatus(theme.Blue, "Sending a short test, with nothing from this project")
	d.model.TestConnection(settings, d.keyField.Text, func(err error) {
		if editCount != d.editCount {
			return
		}
		d.testButton.SetEnabled(true)
		if err != nil {
			d.setStatus(theme.Problem, "That did not work: "+err.Error())
		} else {
			d.setStatus(theme.Green, "It works: "+settings.Model+" answered")
		}
	})
}

// saveValues keeps the dialog open until the keychain has stored the key, which would otherwise be lost.
func (d *llmDialog) saveValues() {
	modal := d.host.modal
	d.saveButton.SetEnabled(false)
	d.model.SaveValues(maps.Clone(d.values), d.keyField.Text, func(err error) {
		if err != nil {
			d.saveButton.SetEnabled(true)
			d.setStatus(theme.Problem, "Nothing was saved: "+err.Error()+". The model and its key can also be set in the environment")
		} else if d.host.modal == modal {
			modal.Close()
		}
	})
}
