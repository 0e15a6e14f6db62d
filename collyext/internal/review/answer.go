package review

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust/heal"
)

// An Answer is a [heal.Answer] as JSON. Its value is written like a label in an examples file.
type Answer struct {
	ID      string          `json:"id"`
	Column  string          `json:"column"`
	Page    int             `json:"page"`
	Value   json.RawMessage `json:"value"`
	Gone    bool            `json:"gone"`
	Dismiss bool            `json:"dismiss"`
	Accept  bool            `json:"accept"`
	Reject  bool            `json:"reject"`
	Field   string          `json:"field"`
}

// ReadAnswers takes JSON objects, one after another or in arrays.
func ReadAnswers(r io.Reader) (answers []Answer, err error) {
	stream := json.NewDecoder(transform.NewReader(io.LimitReader(r, labelfile.MaxBytes), unicode.BOMOverride(transform.Nop)))
	for {
		var raw json.RawMessage
		if err = stream.Decode(&raw); errors.Is(err, io.EOF) {
			return answers, nil
		}
		var some []Answer
		if err == nil {
			some, err = decodeAnswers(raw)
		}
		if err != nil {
			return nil, fmt.Errorf("after %d answers: %w", len(answers), err)
		}
		answers = append(answers, some...)
	}
}

func decodeAnswers(raw []byte) (answers []Answer, err error) {
	if raw[0] != '[' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	strict := json.NewDecoder(bytes.NewReader(raw))
	strict.DisallowUnknownFields()
	err = strict.Decode(&answers)
	return answers, err
}

// A Receipt says what has come of an answer.
type Receipt struct {
	ID  string `json:"id"`
	Set string `json:"set,omitempty"`
	// Revision is the one that it has made, if it has.
	Revision int      `json:"revision,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	Changes  []Change `json:"changes,omitempty"`
	Error    string   `json:"error,omitempty"`
}

// Settle carries out an answer, in whichever set has its ID.
func (b Board) Settle(ctx context.Context, a Answer, to Audience) (Receipt, error) {
	answer := heal.Answer{ID: a.ID, Column: a.Column, Page: a.Page, Gone: a.Gone, Dismiss: a.Dismiss, Accept: a.Accept, Reject: a.Reject, Field: a.Field}
	if a.Value != nil {
		label, err := labelfile.ParseLabel(a.Value)
		if err != nil {
			return Receipt{ID: a.ID}, err
		}
		answer.Value = &label
	}
	var unread []error
	for _, desk := range b {
		m, err := desk.Settle(ctx, answer)
		if m.ID != "" {
			r := to.repair(desk.Name, m)
			return Receipt{ID: a.ID, Set: desk.Name, Revision: r.Revision, Reason: r.Reason, Changes: r.Changes}, err
		}
		if !errors.Is(err, fs.ErrNotExist) {
			unread = append(unread, fmt.Errorf("set %q: %w", desk.Name, err))
		}
	}
	return Receipt{ID: a.ID}, errors.Join(append(unread, fmt.Errorf("nothing is open under the ID %q: it may have been settled since", a.ID))...)
}

// Undo rolls back a revision of the named set. A question that it had answered is then open again.
func (b Board) Undo(ctx context.Context, set string, revision int) error {
	i := slices.IndexFunc(b, func(d heal.Desk) bool { return d.Name == set })
	if i < 0 || revision == 0 {
		return errors.New("there is no such revision")
	}
	_, err := heal.Rollback(ctx, b[i].Store, set, revision)
	return err
}
