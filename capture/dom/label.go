package dom

import "strings"

// Tag returns the element's tag name.
func (e Element) Tag() string {
	tag, _, _ := strings.Cut(e.Name, ".")
	return tag
}

// IsVisible reports whether the image shows some of the element's box.
func (e Element) IsVisible() bool { return e.Box.Width > 0 && e.Box.Height > 0 }

// FormatLabel returns a short selector for an element, such as "td.total" or ".card h2", which may match others too.
// It returns "" for the index -1.
func (s Snapshot) FormatLabel(index int) string {
	if index == noElement {
		return ""
	}
	element := s.Elements[index]
	if qualifier := element.getQualifier(); qualifier != "" {
		return element.Tag() + qualifier
	}
	for ancestor := element.Parent; ancestor != noElement; ancestor = s.Elements[ancestor].Parent {
		if qualifier := s.Elements[ancestor].getQualifier(); qualifier != "" {
			return qualifier + " " + element.Tag()
		}
	}
	return element.Tag()
}

// getQualifier returns the ID, attribute or class that is unique to the element, or else its classes.
func (e Element) getQualifier() string {
	if strings.IndexAny(e.Selector, "#.[") == 0 && !strings.Contains(e.Selector, " ") {
		return e.Selector
	}
	return strings.TrimPrefix(e.Name, e.Tag())
}
