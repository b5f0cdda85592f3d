package decision

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"redline/internal/record"
	"redline/store"
)

// CheckNoteLength returns an error if the text of a note or a comment is too long to store.
func CheckNoteLength(text string) error {
	if length := utf8.RuneCountInString(text); length > maxNoteLength {
		return fmt.Errorf("a note can have at most %d characters, and this one has %d", maxNoteLength, length)
	}
	return nil
}

// PlanComment stores comment, replacing one with the same ID. A comment without an attribution gets the current one.
func (p *Planner) PlanComment(comment record.Comment) (*Plan, error) {
	if strings.TrimSpace(comment.Text) == "" {
		return nil, errors.New("the comment's text is empty")
	}
	if err := CheckNoteLength(comment.Text); err != nil {
		return nil, err
	}
	if comment.At.IsZero() {
		// The time keeps its fraction of a second, because comments are numbered in its order.
		comment.Attribution = record.Attribution{By: p.snapshot.UserName(), At: time.Now().UTC()}
	}
	return p.planCommentFile(record.ActionComment, comment.ID, record.EncodeIndented(comment))
}

// PlanCommentDeletion removes the comment id.
func (p *Planner) PlanCommentDeletion(id record.CommentID) (*Plan, error) {
	return p.planCommentFile(record.ActionDeleteComment, id, nil)
}

func (p *Planner) planCommentFile(action record.Action, id record.CommentID, text []byte) (*Plan, error) {
	path := store.GetCommentPath(id)
	before, err := p.snapshot.Store.ReadText(path)
	plan := newPlan(action, "")
	if string(before) != string(text) {
		plan.addSharedStep(record.FileChange{Path: path, Before: record.FileContent{Text: before}, After: record.FileContent{Text: text}})
	}
	return plan, err
}
