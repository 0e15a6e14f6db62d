package core

import (
	"time"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/memory"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// A Visit is a page that was not refused, with what was made of it.
type Visit struct {
	Tree *dom.Tree
	URL  string
	// Posted says that a GET of the URL would not bring the page.
	Posted bool
	Time   time.Time
	Fields map[string]Finding
}

// A Finding is as much of a robust.Value as a memory takes.
type Finding struct {
	Absent, Failed, Healed, Corroborated bool
	Confidence                           float64

	Text string
	// Items has the text of each item or row, and Rows the texts of its cells.
	Items []string
	Rows  []map[string]string
}

const (
	maxURLBytes = 2000
	// sure is the confidence at which a value is remembered without corroboration.
	sure = 0.95
)

// Observe returns a memory of one page. It costs about as much as parsing the page twice.
func (s *Set) Observe(on Visit) *Memory {
	if on.Tree.Len() > outline.MaxNodes {
		return &Memory{}
	}
	visit := &memory.Visit{Time: on.Time.UTC().Truncate(time.Second), Fields: map[string]memory.Sighting{}}
	for _, f := range s.learnt.Fields {
		visit.Fields[f.Name] = on.Fields[f.Name].sighting(f.Kind)
	}
	if !on.Posted && secret.Clean(on.URL) == on.URL && len(on.URL) <= maxURLBytes {
		visit.URL = on.URL
	}
	p := read.NewPage(on.Tree, on.URL).Unfold(s.learnt.Unfolded(), nil)
	return &Memory{of: s.lineage(), site: *memory.Observe(s.learnt, s.informed, page.New(p), visit)}
}

// sighting keeps a value only if it was decided without doubt, so that a mistake cannot confirm itself.
func (f Finding) sighting(kind schema.Kind) memory.Sighting {
	switch {
	case f.Absent:
		return memory.Sighting{Standing: memory.Absent}
	case f.Failed:
		return memory.Sighting{Standing: memory.Failed}
	case f.Healed, !f.Corroborated && f.Confidence < sure:
		return memory.Sighting{}
	}
	s := memory.Sighting{Standing: memory.Checked, Count: len(f.Items)}
	texts := []string{f.Text}
	if kind == schema.List {
		texts = f.Items[:min(len(f.Items), schema.SeenItems)]
	}
	for _, text := range texts {
		if kept := keptOf(text); kept != "" {
			s.Texts = append(s.Texts, kept)
		}
	}
	for _, cells := range f.Rows[:min(len(f.Rows), schema.SeenItems)] {
		row := map[string]string{}
		for name, text := range cells {
			if kept := keptOf(text); kept != "" {
				row[name] = kept
			}
		}
		if len(row) > 0 {
			s.Rows = append(s.Rows, row)
		}
	}
	return s
}

// keptOf returns the start of a text, or "" if that holds an address with a key.
func keptOf(text string) string {
	if secret.Clean(text) != text {
		return ""
	}
	return read.Clip(text, schema.SeenRunes)
}
