package labeller

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"sync"

	"github.com/collyheal/collyheal/collyext/internal/review"
)

// A Review serves the page of "collyheal review". All its work is in the store.
type Review struct {
	board review.Board

	mu    sync.Mutex
	pages map[string][]Page // of the latest list, by ID
}

// NewReview returns that of a board.
func NewReview(board review.Board) *Review { return &Review{board: board} }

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

func (v *Review) serveList(r *http.Request) (shown reviewList, err error) {
	shown.List, err = v.board.List(r.Context(), review.Browser)
	if err != nil {
		shown.Trouble = err.Error()
	}
	pages := map[string][]Page{}
	keep := func(h review.Head) {
		for _, p := range h.Pages {
			pages[h.ID] = append(pages[h.ID], Page{Page: p.Kept}.prepared())
		}
	}
	for _, q := range shown.Questions {
		keep(q.Head)
	}
	for _, repair := range shown.Repairs {
		keep(repair.Head)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.pages = pages
	return shown, nil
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
