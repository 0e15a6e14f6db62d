package plugintest_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/plugins/plugintest"
	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

func ExampleTestModel() {
	fmt.Println(plugintest.TestModel(context.Background(), treeedit.Default()))
	// Output: <nil>
}

func TestMDLConforms(t *testing.T) {
	if err := plugintest.TestModel(t.Context(), mdl.New()); err != nil {
		t.Fatal(err)
	}
}

// flawed is a sound model but for the flaw that it names.
type flawed struct {
	flaw  string
	calls atomic.Int64
}

func (m *flawed) Futures(ctx context.Context, req change.Request) (resp change.Response, err error) {
	if ctx.Err() != nil && m.flaw != "deaf" {
		return resp, ctx.Err()
	}
	for _, page := range req.Pages {
		edit := change.Edit{Op: change.SetAttr, Node: 1, Name: "id", Value: strconv.FormatUint(req.Seed, 10)}
		futures := make([]change.Future, req.Count)
		switch m.flaw {
		case "short":
			futures = futures[:len(futures)/2]
		case "invalid":
			edit.Node = dom.Node(page.Len())
		case "panics on small pages":
			page.Tag(20)
		case "stateful":
			edit.Old = strconv.FormatInt(m.calls.Add(1), 10)
		case "seedless":
			edit.Value = "same"
		case "reads the source":
			edit.Old = strconv.FormatBool(page.Source(1) == nil)
		case "writes":
			if attrs := page.Attrs(1); len(attrs) > 0 {
				attrs[0].Val = "mine"
			}
		}
		for i := range futures {
			if m.flaw != "idle" {
				futures[i] = change.Future{edit}
			}
		}
		resp.Futures = append(resp.Futures, futures)
	}
	return resp, nil
}

func TestEachFlawIsNamed(t *testing.T) {
	if err := plugintest.TestModel(t.Context(), &flawed{}); err != nil {
		t.Fatalf("without a flaw: %v", err)
	}
	for flaw, want := range map[string]string{
		"short":                 "16 futures for page 0, not 32",
		"invalid":               "future 0 of page 0: invalid edit",
		"panics on small pages": "an empty body: the model panicked",
		"stateful":              "same request, same answer: the answers differ",
		"seedless":              "two seeds give the same futures",
		"idle":                  "no future has an edit",
		"reads the source":      "same answer as a plugin",
		"deaf":                  "cancellation",
		"writes":                "changed a page",
	} {
		var model change.Model = &flawed{flaw: flaw}
		if flaw == "writes" {
			model = oneAtATime{model, make(chan struct{}, 1)}
		}
		if err := plugintest.TestModel(t.Context(), model); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", flaw, err, want)
		}
	}
}

// oneAtATime keeps a model that writes to shared pages from being a data race as well.
type oneAtATime struct {
	model change.Model
	turn  chan struct{}
}

func (m oneAtATime) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	m.turn <- struct{}{}
	defer func() { <-m.turn }()
	return m.model.Futures(ctx, req)
}
