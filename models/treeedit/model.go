// Package treeedit is the probabilistic tree-edit model of Dalvi, Bohannon and Sha (SIGMOD 2009).
package treeedit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// The causes when [Parse] fails.
var (
	ErrDamaged     = errors.New("damaged model file")
	ErrNewerFormat = errors.New("model file is from a newer version of collyheal")
)

// A Model is a [change.Model]. It never changes, and goroutines may share it.
type Model struct{ rates rates }

type rates struct {
	Format                             int
	Insert, Delete, Relabel, Class, ID float64
}

// Default returns the model that collyheal ships.
func Default() *Model {
	return &Model{rates{Format: 1, Insert: 0.05, Delete: 0.04, Relabel: 0.03, Class: 0.3, ID: 0.25}}
}

// Parse reads the file of a trained model.
func Parse(file []byte) (*Model, error) {
	var m Model
	if err := json.Unmarshal(file, &m.rates); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if m.rates.Format > 1 {
		return nil, ErrNewerFormat
	}
	return &m, nil
}

// Bytes returns the model as a file for [Parse].
func (m *Model) Bytes() []byte {
	file, _ := json.Marshal(m.rates)
	return file
}

// Futures samples futures, with the model in req.Params if there is one.
func (m *Model) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	if len(req.Params) > 0 {
		var err error
		if m, err = Parse(req.Params); err != nil {
			return change.Response{}, err
		}
	}
	futures := make([][]change.Future, len(req.Pages))
	for p, page := range req.Pages {
		for i := range req.Count {
			if err := ctx.Err(); err != nil {
				return change.Response{}, err
			}
			u := (float64(i*37%req.Count) + 0.5) / float64(req.Count)
			futures[p] = append(futures[p], m.sample(page, 2*u*u, rand.New(rand.NewPCG(req.Seed, uint64(p*req.Count+i)))))
		}
	}
	return change.Response{Futures: futures}, nil
}

func (m *Model) sample(page *dom.Tree, severity float64, rng *rand.Rand) change.Future {
	s, seen := change.NewScript(page), map[string]bool{}
	hit := func(rate float64) bool { return rng.Float64() < rate*severity }
	for n := dom.Node(page.Len() - 1); n > 1; n-- {
		tag := page.Tag(n)
		if tag == "" || tag == "head" || tag == "body" {
			continue
		}
		class, _ := page.Attr(n, "class")
		for token := range strings.FieldsSeq(class) {
			if !seen[token] && hit(m.rates.Class) {
				s.Rename("class", token, "c"+strconv.Itoa(int(n)))
			}
			seen[token] = true
		}
		if _, ok := page.Attr(n, "id"); ok && hit(m.rates.ID) {
			s.DropAttr(n, "id")
		}
		switch {
		case hit(m.rates.Insert):
			s.Insert(tag, page.Parent(n), n, 0)
		case hit(m.rates.Insert):
			s.Move(n, s.Insert("div", page.Parent(n), n, 0), dom.None)
		case hit(m.rates.Delete):
			s.Delete(n)
		case hit(m.rates.Relabel):
			s.Relabel(n, "div")
		}
	}
	return s.Future()
}
