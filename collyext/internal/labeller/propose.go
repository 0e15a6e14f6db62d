package labeller

import (
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

// A proposer fits a pick to the work so far. It proposes a name that is in use only for the value that has it, or where it has none.
type proposer struct {
	Page
	work   *work
	labels robust.Labels           // of this page
	read   map[string]robust.Value // likewise
}

func (s *Session) proposer(page int) proposer {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := proposer{Page: s.pages[page], work: s.work(), labels: s.work().labels[page], read: map[string]robust.Value{}}
	for name := range p.work.fields() {
		p.read[name] = s.trial.value(page, name)
	}
	return p
}

// fit finds the innermost row that is read around a pick, and names its choices.
func (p proposer) fit(found pick) pick {
	var cells map[string]robust.Value
	for _, list := range slices.Sorted(maps.Keys(p.read)) {
		for _, r := range p.read[list].Items {
			if r.Fields != nil && r.Node > found.Row && p.Tree.Contains(r.Node, found.Node) {
				found.List, found.Row, cells = list, r.Node, r.Fields
			}
		}
	}
	for i, c := range found.Choices {
		if c.rows != nil {
			found.Choices[i] = p.fitList(c)
			continue
		}
		found.Choices[i].AsColumn = p.name(c, cells, nil)
		found.Choices[i].AsField = p.name(c, p.read, p.labels)
	}
	return found
}

// name proposes a name for a choice, among some fields or cells that are read or labelled.
func (p proposer) name(c choice, read map[string]robust.Value, labels robust.Labels) proposal {
	for _, name := range slices.Sorted(maps.Keys(read)) {
		v := read[name]
		isHere := v.Node > dom.Root && overlap(p.Tree, c.node, v.Node)
		isThisText := c.Label.Text != "" && v.Text == c.Label.Text && isHere
		isThisList := c.Label.Items != nil && slices.Equal(v.Label().Items, c.Label.Items)
		if isThisText || isThisList {
			return proposal{name, true}
		}
	}
	isTaken := func(name string) bool { return read[name].Status.Found() || !isAbsent(labels[name]) }
	return proposal{Name: freeName(c.AsField.Name, isTaken)}
}

// fitList makes a list that is taken again keep its name, its columns and its labels.
func (p proposer) fitList(c choice) choice {
	for _, name := range slices.Sorted(maps.Keys(p.read)) {
		read := p.rowsOf(p.read[name].Items)
		if names := matchColumns(c.rows, read); len(names) > 0 {
			return p.retaken(c, name, names)
		}
	}
	c.AsField = p.name(c, p.read, p.labels)
	return c
}

// matchColumns returns the names under which the columns of some rows are read already.
func matchColumns(proposed, read []row) map[string]string {
	const enough = 20 // rows
	byNode := map[dom.Node]robust.Labels{}
	for _, r := range read {
		byNode[r.node] = r.cells
	}
	// A score is the rows in which a proposed column and a named one agree, less those in which they differ.
	scores, compared := map[string]map[string]int{}, 0
	for _, r := range proposed {
		if byNode[r.node] == nil || compared == enough {
			continue
		}
		compared++
		for column, ours := range r.cells {
			if scores[column] == nil {
				scores[column] = map[string]int{}
			}
			for name, theirs := range byNode[r.node] {
				scores[column][name] += agreement(ours, theirs)
			}
		}
	}
	names := map[string]string{}
	for column, byName := range scores {
		best := 0
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			if byName[name] > best {
				names[column], best = name, byName[name]
			}
		}
	}
	return names
}

// retaken returns a choice of rows with the columns of a list that is there already.
func (p proposer) retaken(c choice, list string, names map[string]string) choice {
	old := cloned(p.labels)[list]
	rows := make([]row, len(c.rows))
	for i, r := range c.rows {
		rows[i] = row{node: r.node, cells: robust.Labels{}}
		for column, name := range names {
			rows[i].cells[name] = r.cells[column]
		}
	}
	// The rows that were struck out stay out, and so do those like them, which are not read.
	isAmongRows := func(place string) bool { return numberOf(p.pointer.At(place), rows) >= 0 }
	if slices.ContainsFunc(old.Without, isAmongRows) {
		read := nodesOf(p.read[list].Items)
		rows = slices.DeleteFunc(rows, func(r row) bool { return !slices.Contains(read, r.node) })
	} else {
		old.Without = nil
	}
	old.Rows = slices.DeleteFunc(old.Rows, func(labelled robust.Labels) bool { return p.find(labelled, rows) < 0 })
	old = p.withExcerpt(old, rows, rows)
	old.At, old.Partial = c.Label.At, len(old.Rows) < len(c.rows)
	c.Label, c.AsField = old, proposal{list, true}
	c.Columns = p.work.sorted(merged(p.work.fields()[list].Rows))
	return c
}
