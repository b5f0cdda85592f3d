package store

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"slices"

	"redline/internal/record"
)

// GetCommentPath returns the file of the comment id.
func GetCommentPath(id record.CommentID) string {
	return CommentsDirectory + "/" + string(id) + ".json"
}

// ListComments returns every comment, oldest first. It warns of a file that is damaged, and omits it.
func (s *Store) ListComments() ([]record.Comment, error) {
	paths, _ := fs.Glob(os.DirFS(s.root), GetCommentPath("*")) // fails only for a bad pattern
	var comments []record.Comment
	for _, path := range paths {
		text, err := s.ReadText(path)
		if err != nil {
			return nil, err
		}
		var comment record.Comment
		switch {
		case text == nil: // another process has deleted it
		case json.Unmarshal(text, &comment) != nil || GetCommentPath(comment.ID) != path:
			s.warn("%s is not a valid comment, and is left out. Delete the file to stop this warning.", path)
		default:
			comments = append(comments, comment)
		}
	}
	slices.SortFunc(comments, func(a, b record.Comment) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	return comments, nil
}
