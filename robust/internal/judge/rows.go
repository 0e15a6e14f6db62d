package judge

import (
	"slices"

	"github.com/collyheal/collyheal/robust/internal/read"
)

// weighRows judges rows by their cells, instead of by how their text is put together, which any redesign changes.
func (h *Hearing) weighRows(c *Candidate) {
	e := &c.Evidence
	e[piecesGap], e[countedGap], e[sentencesGap], e[capitalsGap], e[sameStart] = 0, 0, 0, 0, 0
	if h.field.Kind == Records { // an odd row is dropped later if it lacks its cells
		e[strays] = 0
	}
	clear(e.ofTrait(blocks))
	clear(e.ofTrait(listed))
	mean, worst := h.cellsFit(c)
	e.set(cellsFit, mean-1)
	e.set(worstCellFit, worst-1)
}

// dropContainers drops the candidates whose first row holds several rows of another that fit the cells as well.
func (h *Hearing) dropContainers() {
	const leeway = 0.05
	all := slices.Clone(h.Candidates)
	h.Candidates = slices.DeleteFunc(h.Candidates, func(outer *Candidate) bool {
		row := outer.Items[0].Node
		return slices.ContainsFunc(all, func(inner *Candidate) bool {
			return len(inner.Items) > 1 && inner.Items[0].Node > row && h.Contains(row, inner.Items[1].Node) &&
				inner.Evidence[cellsFit] >= outer.Evidence[cellsFit]-leeway
		})
	})
}

// dropSubsets drops the candidates that are just the wrappers' rows without a few odd siblings,
// which their cells will judge better than the scorer can.
func (h *Hearing) dropSubsets() {
	all := slices.Clone(h.Candidates)
	h.Candidates = slices.DeleteFunc(h.Candidates, func(c *Candidate) bool {
		return c.Evidence[votes] == 0 && slices.ContainsFunc(all, func(voted *Candidate) bool {
			first, last := voted.Items[0].Node, voted.Items[len(voted.Items)-1].Node
			return voted.Evidence[primaryVote] > 0 && h.Parent(first) == h.Parent(last) && c.isMostOf(voted)
		})
	})
}

// cellsFit says how well the first few of a candidate's rows could supply the field's cells, from 0 to 1.
func (h *Hearing) cellsFit(c *Candidate) (fit, worst float64) {
	rows := h.Rows(read.Nodes(c.Items[:min(len(c.Items), 5)]), c.spots[0].run)
	rows = rows[:min(len(rows), 4)]
	if rows[0].End-rows[0].Node > 10*maxCardNodes && len(rows) > 1 {
		return 0, 0
	}
	worst = 1
	used := map[string]bool{}
	for _, cell := range h.layout.Cells {
		l, best, bestText := cell.Layouts[0], 0.0, ""
		for _, sp := range h.columns(nil, l, rows, cell.single(l)) {
			texts := read.Texts(sp.items(h.Page))
			shape := shapeOf(texts)
			if f := max(0, 1-l.Profile.Shape.distance(&shape)) * min(1, float64(len(texts))/float64(len(rows))); f > best && !used[texts[0]] {
				best, bestText = f, texts[0]
			}
		}
		if used[bestText], fit = true, fit+best/float64(len(h.layout.Cells)); !l.Profile.Optional {
			worst = min(worst, best)
		}
	}
	return fit, worst
}

func (h *Hearing) runTexts(c *Candidate) []string {
	var texts []string
	for _, row := range h.Rows(read.Nodes(c.Items), true) {
		texts = append(texts, h.RunText(row))
	}
	return texts
}
