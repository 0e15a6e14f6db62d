package main

import (
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/examples/internal/shop"
)

// A tally checks the workers' reports against what the shop really holds.
type tally struct {
	fetches   int
	delivered map[string]bool // by path
	failed    map[string]bool
	wrong     []report

	inHand    [workers]int // pages fetched, and neither delivered nor reported as failed
	revisions [workers]int
	resting   map[int]bool // workers that are idle or have ended
	ends      map[int]error
}

func newTally() *tally {
	return &tally{delivered: map[string]bool{}, failed: map[string]bool{}, resting: map[int]bool{}, ends: map[int]error{}}
}

func (t *tally) add(r workerReport) {
	switch r.Kind {
	case fetched:
		t.fetches++
		t.inHand[r.worker]++
	case delivered:
		t.inHand[r.worker]--
		t.delivered[r.Path] = true
		id, _ := strconv.Atoi(path.Base(r.Path))
		if p := shop.Item(id); !reflect.DeepEqual(r.Product, product{p.Name, p.Brand, p.Price, p.Rating, p.Tags}) {
			t.wrong = append(t.wrong, r.report)
		}
	case failed:
		t.inHand[r.worker]--
		t.failed[r.Path] = true
	case idle:
		t.resting[r.worker] = true
	case finished:
		t.revisions[r.worker] = r.Revision
	case ended:
		t.resting[r.worker] = true
		t.ends[r.worker] = r.err
	}
}

func (t *tally) String() string {
	var text strings.Builder
	for worker, revision := range t.revisions {
		if err := t.ends[worker]; err != nil {
			fmt.Fprintf(&text, "worker %d died: %v\n", worker+1, err)
		} else {
			fmt.Fprintf(&text, "worker %d ended on revision %d\n", worker+1, revision)
		}
	}
	fmt.Fprintf(&text, "%d of %d products delivered, %d wrong; %d pages failed before a repair\n",
		len(t.delivered), pages, len(t.wrong), len(t.failed))
	return text.String()
}
