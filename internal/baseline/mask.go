package baseline

import (
	"cmp"
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/shot"
)

// Mask is an ignore region and its scope: one shot, in its seal, or the shots that redline.yaml names.
type Mask struct {
	config.SharedMask
	Shared bool `json:"shared"`
	// Declared is the box in redline.yaml, if Box has followed its content to another position on this shot.
	Declared *compare.Mask `json:"declared,omitempty"`
	// States is set for an IgnoredChange, which is always one shot's own.
	States PixelStates `json:"states,omitzero"`
	// Element is set for a mask that follows an element, which is always one shot's own.
	Element MaskElement `json:"element,omitzero"`
}

// IsExact reports whether the mask ignores only one exact change.
func (m Mask) IsExact() bool { return m.States != PixelStates{} }

func (m Mask) String() string {
	text := m.Box.String()
	if m.FollowsElement() {
		text = m.Element.String()
	}
	if m.Name != "" {
		text = "“" + m.Name + "” at " + text
	}
	if m.IsExact() {
		return "the exact change " + text
	}
	return text
}

// NewOwnMask returns a mask for one shot.
func NewOwnMask(box compare.Mask) Mask { return Mask{SharedMask: config.SharedMask{Box: box}} }

// Equal reports whether two masks are the same box for the same shots, whatever their names.
func (m Mask) Equal(other Mask) bool {
	return m.Shared == other.Shared && m.States == other.States && m.Element == other.Element && m.SharedMask.Equal(other.SharedMask)
}

// IsShared reports whether m is a mask of redline.yaml. It is false for nil.
func (m *Mask) IsShared() bool { return m != nil && m.Shared }

// IsOwn reports whether m is a mask of one shot's seal. It is false for nil.
func (m *Mask) IsOwn() bool { return m != nil && !m.Shared }

// ListMasks returns the masks that apply to a shot, its own first.
func ListMasks(p *project.Project, name shot.Name) ([]Mask, error) {
	if err := name.Validate(); err != nil {
		return nil, err
	}
	settings, err := p.LoadConfig()
	if err != nil {
		return nil, err
	}
	text, err := p.Store.ReadText(SealPath(name))
	seal, _ := ParseSeal(text) // a damaged seal has no masks, and a check reports it
	masks := seal.OwnMasks()
	for _, declared := range settings.Masks {
		box, applies := seal.ResolveSharedMask(declared.Box)
		if !applies || !declared.AppliesTo(name) {
			continue
		}
		mask := Mask{SharedMask: declared, Shared: true}
		if box != declared.Box {
			mask.Box = box
			mask.Declared = &declared.Box
		}
		masks = append(masks, mask)
	}
	return masks, err
}

// MaskEdit removes a mask, adds one, or does both in one step.
type MaskEdit struct {
	// Shot is the shot whose own masks are edited.
	Shot        shot.Name
	Remove, Add *Mask
}

func (e MaskEdit) String() string {
	switch {
	case e.Add == nil:
		return "removed " + e.Remove.String()
	case e.Remove == nil:
		return "added " + e.Add.String()
	case e.IsRename():
		return fmt.Sprintf("renamed %v to “%s”", e.Remove, e.Add.Name)
	}
	return fmt.Sprintf("changed %v to %v", e.Remove, e.Add)
}

// IsRename reports whether the edit changes nothing but a name.
func (e MaskEdit) IsRename() bool { return e.Add != nil && e.Remove != nil && e.Add.Equal(*e.Remove) }

// WithDeclaredBox returns the edit with the mask to remove as redline.yaml declares it.
func (e MaskEdit) WithDeclaredBox() MaskEdit {
	if e.Remove != nil && e.Remove.Declared != nil {
		declared := *e.Remove
		declared.Box = *e.Remove.Declared
		if e.IsRename() {
			renamed := declared
			renamed.Name = e.Add.Name
			e.Add = &renamed
		}
		e.Remove = &declared
	}
	return e
}

// EditConfig applies the edit to the shared masks.
func (e MaskEdit) EditConfig(editor *config.Editor) error {
	if e.Remove.IsShared() {
		if err := editor.RemoveMask(e.Remove.SharedMask); err != nil {
			return err
		}
	}
	if e.Add.IsShared() {
		editor.AddMask(e.Add.SharedMask)
	}
	return nil
}

// EditSeal applies the edit to the seal of the shot name. It changes the own masks of e.Shot, and on
// any shot it drops the overrides of the shared masks that are added or removed.
func (e MaskEdit) EditSeal(name shot.Name, seal Seal) (Seal, error) {
	seal.SharedMasks = slices.DeleteFunc(slices.Clone(seal.SharedMasks), func(override MaskOverride) bool {
		return slices.ContainsFunc([]*Mask{e.Add, e.Remove}, func(mask *Mask) bool {
			return mask.IsShared() && !e.IsRename() && mask.Box == override.Declared && mask.AppliesTo(name)
		})
	})
	if name != e.Shot {
		return seal, nil
	}
	masks := seal.OwnMasks()
	index := len(masks)
	if e.Remove.IsOwn() {
		index = slices.IndexFunc(masks, e.Remove.Equal)
		if index < 0 {
			return seal, fmt.Errorf("%s has no ignore region %v", e.Shot, e.Remove.Box)
		}
		masks = slices.Delete(masks, index, index+1)
	}
	if e.Add.IsOwn() {
		if existingIndex := slices.IndexFunc(masks, e.Add.Equal); existingIndex >= 0 {
			masks[existingIndex].Name = cmp.Or(e.Add.Name, masks[existingIndex].Name)
		} else {
			masks = slices.Insert(masks, index, *e.Add)
		}
	}
	return seal.WithOwnMasks(masks), nil
}
