package robust

import (
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/rank"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// This file is for examples without labels. They show which wrappers agree beyond the labelled pages, and what varies.

// tryOnPages doubts the wrappers that disagree with the others on unlabelled pages.
func (l *learner) tryOnPages(drafts []*draft) {
	var documents []rank.Scope
	for _, page := range l.unlabelled {
		p := read.NewPage(page.Tree, page.URL).Unfold(l.creases, nil)
		documents = append(documents, rank.Scope{Page: p, Scope: p.Scope(dom.Root)})
	}
	for _, d := range drafts {
		d.tryIn(documents, documents)
	}
}

// tryIn polls a field's wrappers in some scopes, and those of its cells in the rows that they agree on.
func (d *draft) tryIn(scopes, documents []rank.Scope) {
	if d.above {
		scopes = documents
	}
	for _, layout := range d.layouts {
		var rows []rank.Scope
		for i, agreed := range layout.contest.Poll(scopes) {
			for _, row := range scopes[i].Page.Records(read.Nodes(agreed), layout.instances[0].table.Run) {
				rows = append(rows, rank.Scope{Page: scopes[i].Page, Scope: row})
			}
		}
		for _, cell := range layout.cells {
			cell.tryIn(read.Sample(rows, 2*triedRows), documents)
		}
	}
}

// widened returns the set with what a memory of some pages would add to it.
func (s *Set) widened(pages []Page) *Set {
	if len(pages) == 0 {
		return s
	}
	m := &core.Memory{}
	for _, page := range pages {
		result := s.Extract(page, ExtractOptions{})
		if result.Refusal != "" {
			continue
		}
		visit := core.Visit{Tree: page.Tree, URL: page.URL, Posted: page.Posted, Fields: map[string]core.Finding{}}
		for name, v := range result.Fields {
			f := core.Finding{Absent: v.Status == Absent, Failed: v.Status == Failed,
				Healed: v.Healed(), Corroborated: v.Corroborated, Confidence: v.Confidence, Text: v.Text}
			for _, item := range v.Items {
				f.Items = append(f.Items, item.Text)
			}
			visit.Fields[name] = f
		}
		m = m.Merge(s.core().Observe(visit))
	}
	return (*Set)(s.core().Absorb(m))
}
