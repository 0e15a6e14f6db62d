package treeedit

import (
	"strconv"

	"github.com/collyheal/collyheal/models/treeedit/internal/align"
	"github.com/collyheal/collyheal/models/treeedit/internal/transducer"
	"github.com/collyheal/collyheal/robust/dom"
)

// skeleton returns what the transducer has to explain of a revision. Removed blocks and new
// rows are events of their own and are cut out; another new block is one inserted leaf; and a
// subtree that moved stands apart in both forests. Matches are alignment strings, so the exact
// recurrences run only between them. A match of two tags is left open if it holds others: the
// transducer weighs a relabelling there against a deletion and an insertion.
func (r *revision) skeleton() *transducer.Pair {
	s := skeleton{revision: r, keys: make([]string, r.old.Len())}
	source, target := s.oldBelow(dom.Root), s.newBelow(dom.Root)
	for u := dom.Root + 1; int(u) < r.old.Len(); u++ {
		if fate := r.before.Fate[u]; fate == align.Shifted || fate == align.Lifted {
			source = append(source, s.oldTree(u))
			target = append(target, s.newTree(r.before.Match[u]))
		}
	}
	return transducer.NewPair(source, target)
}

type skeleton struct {
	*revision
	keys []string // by old node
}

func (s *skeleton) oldTree(u dom.Node) transducer.Tree {
	kids := s.oldBelow(u)
	if v := s.before.Match[u]; v != dom.None && (len(kids) == 0 || s.old.Tag(u) == s.new.Tag(v)) {
		s.keys[u] = strconv.Itoa(int(u))
	}
	return transducer.Tree{Label: labelOf(s.old.Tag(u)), Key: s.keys[u], Kids: kids}
}

func (s *skeleton) oldBelow(parent dom.Node) (forest transducer.Forest) {
	for u := range s.old.Children(parent) {
		fate := s.before.Fate[u]
		if fate != align.Kept && fate != align.Level {
			continue
		}
		tree := s.oldTree(u)
		if fate == align.Kept || len(tree.Kids) > 0 {
			forest = append(forest, tree)
		}
	}
	return forest
}

func (s *skeleton) newTree(v dom.Node) transducer.Tree {
	tree := transducer.Tree{Label: labelOf(s.new.Tag(v)), Kids: s.newBelow(v)}
	if u := s.after.Match[v]; u != dom.None {
		tree.Key = s.keys[u]
	}
	return tree
}

func (s *skeleton) newBelow(parent dom.Node) (forest transducer.Forest) {
	run := 0 // of new leaves
	for v := range s.new.Children(parent) {
		fate := s.after.Fate[v]
		inserted := fate == align.Block && !s.isTwin[v] && s.new.Kind(v) != dom.Text
		if fate != align.Kept && fate != align.Level && !inserted {
			continue
		}
		tree := s.newTree(v)
		run++
		if fate == align.Kept || len(tree.Kids) > 0 {
			run = 0
		}
		if run <= maxInsertions {
			forest = append(forest, tree)
		}
	}
	return forest
}
