package main

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/heal"
)

// Bounds on the pages that wait to be printed.
const (
	maxWaitingPages = 8
	maxWaitingNodes = 2_000_000
)

// A lookahead reads pages with a healer, and passes on the results in order. A page that is not read
// well waits for the next few, since they may teach the healer its layout.
type lookahead struct {
	healer *heal.Healer
	opts   robust.ExtractOptions
	use    func(visit, robust.Result) error

	waiting []waitingPage
}

type waitingPage struct {
	visit
	result   robust.Result
	revision int // that gave the result
}

func (l *lookahead) add(ctx context.Context, v visit) error {
	set := l.healer.Set()
	next := waitingPage{v, set.Refuse(v.refusal), set.Revision()}
	if v.refusal == "" {
		next.result = l.healer.Extract(v.page, l.opts)
	}
	l.waiting = append(l.waiting, next)
	if l.mayGain(next) {
		// Waiting makes the same pages always meet the same revisions.
		if err := l.healer.Wait(ctx); err != nil {
			return err
		}
	}
	return l.passOn(func(first waitingPage) bool { return !l.mayGain(first) || l.isFull() })
}

// finish passes on the pages that still wait.
func (l *lookahead) finish() error { return l.passOn(func(waitingPage) bool { return true }) }

func (l *lookahead) passOn(isDue func(first waitingPage) bool) error {
	for len(l.waiting) > 0 {
		first := &l.waiting[0]
		if set := l.healer.Set(); set.Revision() != first.revision && l.mayGain(*first) {
			first.result, first.revision = first.extract(set, l.opts), set.Revision()
		}
		if !isDue(*first) {
			return nil
		}
		if err := l.use(first.visit, first.result); err != nil {
			return err
		}
		l.waiting = slices.Delete(l.waiting, 0, 1)
	}
	return nil
}

func (l *lookahead) mayGain(p waitingPage) bool {
	return p.refusal == "" && !l.opts.PrimaryOnly && needsRepair(p.result.Fields)
}

func (l *lookahead) isFull() bool {
	nodes := 0
	for _, p := range l.waiting {
		if p.page.Tree != nil {
			nodes += p.page.Tree.Len()
		}
	}
	return len(l.waiting) >= maxWaitingPages || nodes > maxWaitingNodes
}

func needsRepair(values map[string]robust.Value) bool {
	for _, v := range values {
		inCells := slices.ContainsFunc(v.Items, func(row robust.Value) bool { return needsRepair(row.Fields) })
		if v.Healed() || v.Status == robust.Failed || inCells {
			return true
		}
	}
	return false
}

// A scratchStore reads another store's documents, and keeps all changes to them in memory.
type scratchStore struct {
	base    heal.Store
	changes heal.Store

	mu     sync.Mutex
	copied map[heal.Key]bool
}

func newScratchStore(base heal.Store) *scratchStore {
	return &scratchStore{base: base, changes: heal.Memory(), copied: map[heal.Key]bool{}}
}

func (s *scratchStore) Load(ctx context.Context, key heal.Key) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.copied[key] {
		doc, err := s.base.Load(ctx, key)
		s.copied[key] = err == nil || errors.Is(err, fs.ErrNotExist)
		if err != nil {
			return nil, err
		}
		return doc, s.changes.Swap(ctx, key, nil, doc)
	}
	return s.changes.Load(ctx, key)
}

func (s *scratchStore) Swap(ctx context.Context, key heal.Key, old, next []byte) error {
	return s.changes.Swap(ctx, key, old, next)
}
