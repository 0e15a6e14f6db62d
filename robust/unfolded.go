package robust

import (
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// unfolded returns a page with its markup in place. It unfolds what had to be on the examples. If some primaries then
// read nothing, it also unfolds what the page streams, and a <noscript>, a comment or its data if that brings a field back.
func (s *Set) unfolded(on Page, opts ExtractOptions) *read.Page {
	known := s.core().Learnt().Unfolded()
	p := read.NewPage(on.Tree, on.URL).Unfold(known, nil)
	if opts.PrimaryOnly {
		return p
	}
	fields := s.core().Learnt().Fields
	unread := unselected(fields, p)
	if !slices.Contains(known, read.Slotted) {
		p = flattened(p, fields, len(unread))
	}
	for _, crease := range []read.Crease{read.Streamed, read.Noscript, read.Commented, read.Data} {
		if slices.Contains(known, crease) || crease == read.Data && slices.ContainsFunc(known, read.Crease.IsData) {
			continue
		}
		lost := slices.DeleteFunc(slices.Clone(unread), func(f *schema.Field) bool { return !mayBeFolded(f, crease) })
		if len(lost) == 0 {
			continue
		}
		unfolded := p.Unfold([]read.Crease{crease}, func(markup string) bool {
			return slices.ContainsFunc(lost, func(f *schema.Field) bool { return mayHold(markup, f) })
		})
		isBack := func(f *schema.Field) bool { return isUncovered(f, p, unfolded) }
		if crease == read.Streamed || unfolded != p && slices.ContainsFunc(lost, isBack) {
			p = unfolded
			unread = unselected(unread, p)
		}
	}
	return p
}

// flattened is for a set that was learnt from shadow trees as they are sent. It returns a page as it is shown, if the set can read that too.
func flattened(p *read.Page, fields []*schema.Field, unread int) *read.Page {
	needsSentForm := func(f *schema.Field) bool { return f.Kind == schema.Elements || f.Profile().Unshadowed }
	if slices.ContainsFunc(fields, needsSentForm) {
		return p
	}
	if shown := p.Unfold([]read.Crease{read.Slotted}, nil); shown != p && len(unselected(fields, shown)) <= unread {
		return shown
	}
	return p
}

// unselected returns the fields whose primaries read nothing. A crawler's own selectors are never sought in folded markup.
func unselected(fields []*schema.Field, p *read.Page) []*schema.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(f *schema.Field) bool { return f.Kind == schema.Elements || isSelected(f, p) })
}

// mayBeFolded reports whether a field is sought in a crease. Comments often hold dead markup, so they are opened only for a list.
func mayBeFolded(f *schema.Field, crease read.Crease) bool {
	if crease == read.Streamed {
		return true
	}
	if crease == read.Data {
		return f.Kind == schema.Records
	}
	return !f.Profile().Optional && (f.Kind != schema.Text || crease == read.Noscript)
}

// isSelected reports whether one of a field's primaries reads something.
func isSelected(f *schema.Field, p *read.Page) bool {
	return slices.ContainsFunc(f.Variants, func(v *schema.Variant) bool { return readsContent(&v.Wrappers[0], p) })
}

// isUncovered reports whether a primary, or a runner-up that goes by a name, reads something only once the page is unfolded.
func isUncovered(f *schema.Field, folded, unfolded *read.Page) bool {
	return isSelected(f, unfolded) || slices.ContainsFunc(f.Variants[0].Wrappers, func(w schema.Wrapper) bool {
		return len(w.XPath.Hooks()) > 0 && readsContent(&w, unfolded) && !readsContent(&w, folded)
	})
}

// readsContent reports whether a wrapper reads more than a skeleton.
func readsContent(w *schema.Wrapper, p *read.Page) bool {
	isContent := func(n dom.Node) bool { return !p.IsStandIn(n) && !p.Hides(max(dom.Root, p.Parent(n))) }
	if w.Reader.Element { // which spares reading the text of every row
		nodes, _ := w.XPath.Select(p.Index, p.Scope(dom.Root))
		return slices.ContainsFunc(nodes, isContent)
	}
	return slices.ContainsFunc(read.Nodes(w.Run(p, p.Scope(dom.Root))), isContent)
}

// mayHold reports whether some markup has the tag and the names that one of a field's wrappers ends in.
func mayHold(markup string, f *schema.Field) bool {
	return slices.ContainsFunc(f.Variants[0].Wrappers, func(w schema.Wrapper) bool {
		last := w.XPath.Path
		if len(last.Steps) == 0 || w.Reader.JSON != (read.Route{}) {
			return false
		}
		last.Steps = last.Steps[len(last.Steps)-1:]
		return !slices.ContainsFunc(append(last.Hooks(), "<"+last.Steps[0].Name), func(part string) bool { return !strings.Contains(markup, part) })
	})
}
