package wire

import (
	"fmt"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// EncodeResponse returns the message for resp.
func EncodeResponse(resp change.Response) *Response {
	m := &Response{}
	for _, futures := range resp.Futures {
		m.Pages = append(m.Pages, encodeScripts(futures))
	}
	return m
}

// Decode is the reverse of [EncodeResponse]. Whether the edits fit their page is for
// [change.Apply] to say.
func (m *Response) Decode() (change.Response, error) {
	var resp change.Response
	for i, scripts := range m.GetPages() {
		futures, err := scripts.decode()
		if err != nil {
			return change.Response{}, fmt.Errorf("futures of page %d: %w", i, err)
		}
		resp.Futures = append(resp.Futures, futures)
	}
	return resp, nil
}

// CheckCounts returns an error unless resp has as many futures for each page as req asks for.
func CheckCounts(req change.Request, resp change.Response) error {
	if len(resp.Futures) != len(req.Pages) {
		return fmt.Errorf("futures for %d pages, not %d", len(resp.Futures), len(req.Pages))
	}
	for i, futures := range resp.Futures {
		if len(futures) != req.Count {
			return fmt.Errorf("%d futures for page %d, not %d", len(futures), i, req.Count)
		}
	}
	return nil
}

func encodeScripts(futures []change.Future) *Scripts {
	strs := newStringWriter()
	lengths := make([]uint32, len(futures))
	for i, future := range futures {
		lengths[i] = uint32(len(future))
	}
	size := sum(lengths)
	m := &Scripts{
		Strings: strs.table, Lengths: lengths, Ops: make([]byte, size),
		Nodes: make([]int32, size), Parents: make([]int32, size), Befores: make([]int32, size), Adopts: make([]int32, size),
		Names: make([]uint32, size), Olds: make([]uint32, size), Values: make([]uint32, size),
	}
	i := 0
	for _, future := range futures {
		for _, e := range future {
			m.Ops[i] = byte(e.Op)
			m.Nodes[i], m.Parents[i], m.Befores[i], m.Adopts[i] = int32(e.Node), int32(e.Parent), int32(e.Before), e.Adopt
			m.Names[i], m.Olds[i], m.Values[i] = strs.number(e.Name), strs.number(e.Old), strs.number(e.Value)
			i++
		}
	}
	return m
}

func (m *Scripts) decode() ([]change.Future, error) {
	strs, err := m.GetStrings().decode(m.GetNames(), m.GetOlds(), m.GetValues())
	if err != nil {
		return nil, err
	}
	size := sum(m.GetLengths())
	for _, length := range []int{
		len(m.GetOps()), len(m.GetNodes()), len(m.GetParents()), len(m.GetBefores()), len(m.GetAdopts()),
		len(m.GetNames()), len(m.GetOlds()), len(m.GetValues()),
	} {
		if uint64(length) != size {
			return nil, errMalformed
		}
	}
	edits := make([]change.Edit, size)
	for i := range edits {
		edits[i] = change.Edit{
			Op:   change.Op(m.Ops[i]),
			Node: dom.Node(m.Nodes[i]), Parent: dom.Node(m.Parents[i]), Before: dom.Node(m.Befores[i]), Adopt: m.Adopts[i],
			Name: strs[m.Names[i]], Old: strs[m.Olds[i]], Value: strs[m.Values[i]],
		}
	}
	futures := make([]change.Future, len(m.GetLengths()))
	for i, length := range m.GetLengths() {
		futures[i], edits = edits[:length:length], edits[length:]
	}
	return futures, nil
}
