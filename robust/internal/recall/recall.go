// Package recall takes what a crawl has read into a set's memory, and gives it back as labels after a redesign.
package recall

import (
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/core"
	"github.com/collyheal/collyheal/robust/internal/locate"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
	"github.com/collyheal/collyheal/robust/internal/secret"
)

// Observe returns a memory of one page, given what the set made of it.
func Observe(set *robust.Set, page robust.Page, result robust.Result, at time.Time) *core.Memory {
	if page.Tree == nil || result.Refusal != "" {
		return &core.Memory{}
	}
	visit := core.Visit{Tree: page.Tree, URL: page.URL, Posted: page.Posted, Time: at, Fields: map[string]core.Finding{}}
	for name, v := range result.Fields {
		f := core.Finding{Absent: v.Status == robust.Absent, Failed: v.Status == robust.Failed,
			Healed: v.Healed(), Corroborated: v.Corroborated, Confidence: v.Confidence, Text: v.Text}
		for _, item := range v.Items {
			row := map[string]string{}
			for name, cell := range item.Fields {
				row[name] = cell.Text
			}
			f.Items = append(f.Items, item.Text)
			f.Rows = append(f.Rows, row)
		}
		visit.Fields[name] = f
	}
	return (*core.Set)(set).Observe(visit)
}

// WithMemory returns the set with m in the place of any other memory.
func WithMemory(set *robust.Set, m *core.Memory) *robust.Set {
	return (*robust.Set)((*core.Set)(set).WithMemory(m))
}

// Labels is [robust.Set.RecallFrom] for what the set itself knows of a page, which was fetched again from one of its URLs.
func Labels(set *robust.Set, page robust.Page) robust.Labels {
	if page.Tree == nil {
		return nil
	}
	p := read.NewPage(page.Tree, page.URL)
	address := secret.Clean(page.URL)
	revealed := (*core.Set)(set).Revealed(p)
	known := robust.Labels{}
	for name, k := range revealed.KnownAt(address) {
		known[name] = labelOf(k)
	}
	labels := set.RecallFrom(page, known)

	finder := elementFinder{page: locate.NewPage(p), set: revealed, address: address}
	for _, f := range revealed.Fields() {
		if f.Kind != schema.Elements || core.IsLeaf(f) {
			continue
		}
		if label := finder.find(f, dom.Root); len(label.Nodes) > 0 {
			labels[f.Name] = label
		}
	}
	return labels
}

func labelOf(k core.Known) robust.Label {
	label := robust.Label{Text: k.Text, Items: k.Items, Partial: k.Partial}
	for _, row := range k.Rows {
		cells := robust.Labels{}
		for name, text := range row {
			cells[name] = robust.Label{Text: text}
		}
		label.Rows = append(label.Rows, cells)
	}
	return label
}
