package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/collyheal/collyheal/collyext/internal/review"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A line is what extract prints for one page.
type line struct {
	Source   string              `json:"source"`
	Fields   map[string]any      `json:"fields"`
	Evidence map[string]evidence `json:"evidence"`
}

type evidence struct {
	Status      robust.Status `json:"status"`
	Confidence  float64       `json:"confidence,omitempty"`
	Wrapper     string        `json:"wrapper,omitempty"`
	Reason      string        `json:"reason,omitempty"`
	FailedCells int           `json:"failed_cells,omitempty"`
	// CellConfidence has an object for each row of records, with the cells that have a value.
	CellConfidence []map[string]float64 `json:"cell_confidence,omitempty"`
}

func newLine(v visit, result robust.Result) line {
	l := line{Source: v.source, Fields: plainFields(v.page.Tree, result.Fields), Evidence: map[string]evidence{}}
	for name, value := range result.Fields {
		e := newEvidence(value)
		e.CellConfidence = cellConfidence(value)
		l.Evidence[name] = e
	}
	return l
}

func newEvidence(v robust.Value) evidence {
	e := evidence{Status: v.Status, Reason: v.Reason}
	if v.Status.Found() {
		e.Confidence = rounded(v.Confidence)
		e.Wrapper = v.Wrapper
		e.FailedCells = failedCells(v)
	}
	return e
}

func (e evidence) failed() bool { return e.Status == robust.Failed || e.FailedCells > 0 }

func (e evidence) healed() bool { return e.Status == robust.Fallback || e.Status == robust.Relocated }

func rounded(confidence float64) float64 { return math.Round(confidence*1000) / 1000 }

func cellConfidence(v robust.Value) (rows []map[string]float64) {
	for _, row := range v.Items {
		if row.Fields == nil {
			continue
		}
		cells := make(map[string]float64, len(row.Fields))
		for name, cell := range row.Fields {
			if cell.Status.Found() {
				cells[name] = rounded(cell.Confidence)
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

func failedCells(v robust.Value) (n int) {
	for _, row := range v.Items {
		for _, cell := range row.Fields {
			n += failedCells(cell)
			if cell.Status == robust.Failed {
				n++
			}
		}
	}
	return n
}

func plainFields(page *dom.Tree, fields map[string]robust.Value) map[string]any {
	values := make(map[string]any, len(fields))
	for name, v := range fields {
		values[name] = nil
		if v.Status.Found() {
			values[name] = plain(page, v)
		}
	}
	return values
}

// plain returns a found value as a text, a list or an object.
func plain(page *dom.Tree, v robust.Value) any {
	switch {
	case len(v.Items) > 0:
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = plain(page, item)
		}
		return items
	case len(v.Fields) > 0:
		return plainFields(page, v.Fields)
	case v.Text == "" && v.Node > dom.Root: // an element that a crawler's own selector taught
		return page.Text(v.Node)
	}
	return v.Text
}

// printJSON writes a value and a line break, with an escape for each character that could
// steer a terminal: JSON itself asks for that only below U+0020.
func printJSON[T line | checkup | standing | review.List | review.Receipt](w io.Writer, value T, indent string) error {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var safe bytes.Buffer
	for _, r := range raw.String() {
		if r > '~' && steers(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}
