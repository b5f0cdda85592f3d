package config

// ApplyEdit returns the text of a redline.yaml after edit, or nil if that leaves it empty.
func ApplyEdit(text []byte, edit func(*Editor) error) ([]byte, error) {
	editor, err := NewEditor(text)
	if err != nil {
		return nil, err
	}
	if err := edit(editor); err != nil {
		return nil, err
	}
	edited, err := editor.Encode()
	if len(edited) == 0 {
		return nil, err
	}
	return edited, err
}

// SettingsEdit sets values for the shots that match the pattern Shots, or for the project if that is "".
// An empty value removes its key.
type SettingsEdit struct {
	Shots  string
	Values Values
}

// EditConfig applies the edit.
func (e SettingsEdit) EditConfig(editor *Editor) error {
	for _, setting := range SettingTable {
		if value, isGiven := e.Values[setting.Key]; isGiven {
			editor.SetValue(e.Shots, setting.Key, value)
		}
	}
	return nil
}
