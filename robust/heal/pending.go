// Package heal keeps a wrapper set in step with a changing site.
package heal

// The bodies in this file are pending. Signatures and comments are final.

import (
	"context"

	"github.com/collyheal/collyheal/robust"
)

// A Healer extracts with the current revision of one set, and repairs it in the background.
// Goroutines may share it. It runs a goroutine only while it has work, and needs no closing.
type Healer struct{}

// New returns a healer for the named set. It has no set until [Healer.Load] or
// [Healer.Install] is called, or one turns up in the background.
func New(store Store, name string, opts Options) *Healer { panic("pending") }

// Load takes up the stored set now, without an event. If there is none, its error matches
// [fs.ErrNotExist]. After any error the healer still works, and goes on asking the store.
func (h *Healer) Load(ctx context.Context) error { panic("pending") }

// Install puts a newly learnt set to use and saves it in the place of the stored one. But if
// that has the same [robust.Set.Source], it is used instead, with its repairs.
// A failure to save is an event, and the save is tried again later.
func (h *Healer) Install(ctx context.Context, set *robust.Set) { panic("pending") }

// Set returns the set in use, or nil if there is none yet.
func (h *Healer) Set() *robust.Set { panic("pending") }

// Extract is [robust.Set.Extract] with the set in use; without one, the result has no fields.
// It notes what the page can teach, and never waits for the store, a fetch or learning.
// If a field fails, the next revision's event lists the page with req, which may be nil.
func (h *Healer) Extract(page robust.Page, opts robust.ExtractOptions, req Request) robust.Result {
	panic("pending")
}

// Teach offers a page with labels that are known to be right, such as the nodes that a
// crawler's own selectors matched. Call it once for every such page: it is cheap for all but a few.
//
// Fields and cells that the set lacks are learnt from the first three distinct pages that have
// them, or from fewer after a short while or on [Healer.Wait]. Of the other pages a sample is
// checked, and those that the set reads differently count towards a repair.
func (h *Healer) Teach(page robust.Page, labels robust.Labels) { panic("pending") }

// Wait finishes the work in hand, brings the healer and the store up to date with each other
// if it can, and returns when its goroutine has ended. If ctx ends first, Wait cancels that
// work and returns the context's error. The healer can be used again afterwards.
func (h *Healer) Wait(ctx context.Context) error { panic("pending") }
