package labeller

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"

	"github.com/collyheal/collyheal/collyext/internal/review"
	"github.com/collyheal/collyheal/robust/heal"
)

// A Review serves the page of "collyheal review". All its work is in the store.
type Review struct {
	board review.Board

	mu    sync.Mutex
	lists map[string]review.List // by set, as it was last read
	pages map[string][]Page      // by ID
}

// NewReview returns that of a board.
func NewReview(board review.Board) *Review {
	return &Review{board: board, lists: map[string]review.List{}, pages: map[string][]Page{}}
}

// Handler is as [Session.Handler].
func (v *Review) Handler(host string) (handler http.Handler, address string) {
	mux := pageServer("review.html", v.pageOf)
	mux.HandleFunc("GET /list", answering(v.serveList))
	mux.HandleFunc("GET /pages/{page}/pick", answering(func(r *http.Request) (pick, error) {
		p, err := v.pageOf(r)
		if err != nil {
			return pick{}, err
		}
		return p.pickAsked(r)
	}))
	mux.HandleFunc("POST /answer", answering(v.serveAnswer))
	mux.HandleFunc("POST /undo", answering(v.serveUndo))
	return guarded(host, mux)
}

type reviewList struct {
	review.List
	Trouble string `json:"trouble"`
}

// serveList reads all the sets, or only the one that has changed: finding a question's columns takes a moment.
func (v *Review) serveList(r *http.Request) (shown reviewList, _ error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	shown.List = review.List{Questions: []review.Question{}, Repairs: []review.Repair{}}
	for _, desk := range v.board {
		list, isRead := v.lists[desk.Name]
		if changed := r.FormValue("changed"); !isRead || changed == "" || changed == desk.Name {
			var err error
			if list, err = v.read(r.Context(), desk); err != nil {
				shown.Trouble += err.Error() + ". "
			}
		}
		shown.Questions, shown.Repairs = append(shown.Questions, list.Questions...), append(shown.Repairs, list.Repairs...)
	}
	return shown, nil
}

// read needs the lock.
func (v *Review) read(ctx context.Context, desk heal.Desk) (review.List, error) {
	list, err := review.Board{desk}.List(ctx, review.Browser)
	delete(v.lists, desk.Name)
	if err == nil {
		v.lists[desk.Name] = list
	}
	keep := func(h review.Head) {
		v.pages[h.ID] = nil
		for _, p := range h.Pages {
			v.pages[h.ID] = append(v.pages[h.ID], Page{Page: p.Kept}.prepared())
		}
	}
	for _, q := range list.Questions {
		keep(q.Head)
	}
	for _, repair := range list.Repairs {
		keep(repair.Head)
	}
	return list, err
}

func (v *Review) pageOf(r *http.Request) (Page, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	pages := v.pages[r.FormValue("of")]
	number, err := strconv.Atoi(r.PathValue("page"))
	if err != nil || number < 0 || number >= len(pages) {
		return Page{}, errors.New("there is no such page")
	}
	return pages[number], nil
}

func (v *Review) serveAnswer(r *http.Request) (review.Receipt, error) {
	var a review.Answer
	if err := json.NewDecoder(r.Body).Decode(&a); err != nil {
		return review.Receipt{}, err
	}
	return v.board.Settle(r.Context(), a, review.Browser)
}

func (v *Review) serveUndo(r *http.Request) (done struct{}, err error) {
	var of review.Receipt
	if err := json.NewDecoder(r.Body).Decode(&of); err != nil {
		return done, err
	}
	return done, v.board.Undo(r.Context(), of.Set, of.Revision)
}
