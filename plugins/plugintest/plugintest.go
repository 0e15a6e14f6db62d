// Package plugintest checks that a change model keeps the contract of [change.Model].
package plugintest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/collyheal/collyheal/plugins/internal/wire"
	"github.com/collyheal/collyheal/robust/change"
)

// TestModel tries a model, in-process or opened as a plugin, on ordinary and odd pages.
// It returns an error for each of these rules that the model breaks:
//
//   - it gives as many futures as were asked for, and every edit in them is valid;
//   - the same request gets the same answer, also from several goroutines at once;
//   - the answer depends on the seed, and some future changes an ordinary page;
//   - it needs nothing of a page that a plugin does not get, and leaves the page as it was;
//   - it returns an error when its context has been cancelled.
//
// Call it from a test:
//
//	if err := plugintest.TestModel(t.Context(), myModel{}); err != nil {
//		t.Fatal(err)
//	}
func TestModel(ctx context.Context, model change.Model) error {
	var faults []error
	for _, rule := range []struct {
		name  string
		check func(context.Context, change.Model) error
	}{
		{"valid futures", validFutures},
		{"same request, same answer", repeatable},
		{"the seed counts", seeded},
		{"same answer as a plugin", sameOverTheWire},
		{"pages are read-only", readOnly},
		{"cancellation", cancellable},
	} {
		if err := rule.check(ctx, guarded{model}); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", rule.name, err))
		}
	}
	return errors.Join(faults...)
}

// guarded turns a model's panic into an error.
type guarded struct{ model change.Model }

func (g guarded) Futures(ctx context.Context, req change.Request) (resp change.Response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
	}()
	return g.model.Futures(ctx, req)
}

var errPanic = errors.New("the model panicked")

func validFutures(ctx context.Context, model change.Model) error {
	for _, trial := range trials() {
		if err := valid(ctx, model, trial.request); err != nil {
			return fmt.Errorf("%s: %w", trial.name, err)
		}
	}
	return nil
}

func valid(ctx context.Context, model change.Model, req change.Request) error {
	resp, err := model.Futures(ctx, req)
	if err != nil {
		return err
	}
	if err := wire.CheckCounts(req, resp); err != nil {
		return err
	}
	for i, futures := range resp.Futures {
		for j, future := range futures {
			if _, err := change.Apply(req.Pages[i], future); err != nil {
				return fmt.Errorf("future %d of page %d: %w", j, i, err)
			}
		}
	}
	return nil
}

func repeatable(ctx context.Context, model change.Model) error {
	req := ordinary(1)
	want, err := model.Futures(ctx, req)
	if err != nil {
		return err
	}
	differs := errors.New("the answers differ; draw all chance from Request.Seed, keep no state, and do not range over a map")
	if err := expect(ctx, model, req, want, differs); err != nil {
		return err
	}
	faults := make([]error, 4)
	var calls sync.WaitGroup
	for i := range faults {
		calls.Go(func() { faults[i] = expect(ctx, model, req, want, differs) })
	}
	calls.Wait()
	if err := cmp.Or(faults...); err != nil {
		return fmt.Errorf("from several goroutines: %w", err)
	}
	return nil
}

func seeded(ctx context.Context, model change.Model) error {
	one, err := model.Futures(ctx, ordinary(1))
	if err != nil {
		return err
	}
	if len(slices.Concat(slices.Concat(one.Futures...)...)) == 0 {
		return errors.New("no future has an edit, so all wrappers would rank alike")
	}
	other, err := model.Futures(ctx, ordinary(2))
	if err == nil && same(one, other) {
		return errors.New("two seeds give the same futures")
	}
	return err
}

func sameOverTheWire(ctx context.Context, model change.Model) error {
	req := ordinary(1)
	want, err := model.Futures(ctx, req)
	if err != nil {
		return err
	}
	sent, err := wire.EncodeRequest(req).Decode()
	if err != nil {
		return err
	}
	return expect(ctx, model, sent, want, errors.New("the answers differ; a plugin's trees have no Source, and are always Closed"))
}

func readOnly(ctx context.Context, model change.Model) error {
	req := ordinary(1)
	before := wire.EncodeRequest(req)
	if _, err := model.Futures(ctx, req); err != nil {
		return err
	}
	if !reflect.DeepEqual(before, wire.EncodeRequest(req)) {
		return errors.New("the model changed a page of the request")
	}
	return nil
}

func cancellable(ctx context.Context, model change.Model) error {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	switch _, err := model.Futures(ctx, ordinary(1)); {
	case err == nil:
		return errors.New("the model went on after its context was cancelled; check ctx.Err between futures")
	case errors.Is(err, errPanic):
		return err
	}
	return nil
}

func expect(ctx context.Context, model change.Model, req change.Request, want change.Response, otherwise error) error {
	got, err := model.Futures(ctx, req)
	if err == nil && !same(got, want) {
		return otherwise
	}
	return err
}

func same(a, b change.Response) bool {
	return slices.EqualFunc(a.Futures, b.Futures, func(a, b []change.Future) bool {
		return slices.EqualFunc(a, b, slices.Equal)
	})
}
