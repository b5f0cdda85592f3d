package store

import "redline/internal/record"

// pagesDirectory holds, under an image's hash, its DOM snapshot or, from an earlier version, its page's content as JSON.
const pagesDirectory = LocalDir + "/pages-v1"

func getPagePath(image record.Hash) string {
	return pagesDirectory + "/" + string(image[:2]) + "/" + string(image) + ".json"
}

// PutPage stores the content of the page that a stored image shows.
func (s *Store) PutPage(image record.Hash, content []byte) error {
	if s.HasContent(getPagePath(image), record.FileContent{Text: content}) {
		return nil
	}
	return s.replaceFile(getPagePath(image), content)
}

// GetPage returns that content, or nil if the image has none.
func (s *Store) GetPage(image record.Hash) ([]byte, error) {
	if !image.IsValid() {
		return nil, nil
	}
	return s.ReadText(getPagePath(image))
}
