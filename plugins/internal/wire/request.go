package wire

import (
	"fmt"

	"golang.org/x/net/html"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

const stringsPerAttribute = 3

// EncodeRequest returns the message for req.
func EncodeRequest(req change.Request) *Request {
	m := &Request{Count: int64(req.Count), Seed: req.Seed, Params: req.Params}
	for _, page := range req.Pages {
		m.Pages = append(m.Pages, encodePage(page))
	}
	return m
}

// Decode is the reverse of [EncodeRequest].
func (m *Request) Decode() (change.Request, error) {
	req := change.Request{Count: int(m.GetCount()), Seed: m.GetSeed(), Params: m.GetParams()}
	for i, page := range m.GetPages() {
		tree, err := page.decode()
		if err != nil {
			return change.Request{}, fmt.Errorf("page %d: %w", i, err)
		}
		req.Pages = append(req.Pages, tree)
	}
	return req, nil
}

func encodePage(t *dom.Tree) *Page {
	strs := newStringWriter()
	size := t.Len() - 1
	m := &Page{
		Strings:         strs.table,
		Contents:        make([]uint32, size),
		Sizes:           make([]uint32, size),
		AttributeCounts: make([]uint32, size),
	}
	for i := range size {
		n := dom.Node(i + 1)
		if t.Kind(n) == dom.Text {
			m.Contents[i] = strs.number(t.Data(n))
			continue
		}
		m.Contents[i] = strs.number(t.Tag(n))
		m.Sizes[i] = uint32(t.End(n) - n)
		m.AttributeCounts[i] = uint32(len(t.Attrs(n)))
		for _, a := range t.Attrs(n) {
			m.Attributes = append(m.Attributes, strs.number(a.Namespace), strs.number(a.Key), strs.number(a.Val))
		}
	}
	return m
}

func (m *Page) decode() (*dom.Tree, error) {
	strs, err := m.GetStrings().decode(m.GetContents(), m.GetAttributes())
	size := len(m.GetContents())
	nodesAgree := len(m.GetSizes()) == size && len(m.GetAttributeCounts()) == size
	attributesAgree := stringsPerAttribute*sum(m.GetAttributeCounts()) == uint64(len(m.GetAttributes()))
	if err != nil || !nodesAgree || !attributesAgree {
		return nil, errMalformed
	}
	attrs := make([]html.Attribute, len(m.GetAttributes())/stringsPerAttribute)
	for i := range attrs {
		a := m.Attributes[stringsPerAttribute*i:]
		attrs[i] = html.Attribute{Namespace: strs[a[0]], Key: strs[a[1]], Val: strs[a[2]]}
	}
	b := dom.NewBuilder(size + 1)
	ends := []int{size} // of the document and the open elements
	for i := range size {
		for ends[len(ends)-1] == i {
			b.Close()
			ends = ends[:len(ends)-1]
		}
		content, count := strs[m.Contents[i]], m.AttributeCounts[i]
		switch {
		case m.Sizes[i] == 0:
			b.Text(content)
		case uint64(m.Sizes[i]) > uint64(ends[len(ends)-1]-i):
			return nil, errMalformed
		default:
			b.Open(content, attrs[:count:count])
			ends = append(ends, i+int(m.Sizes[i]))
		}
		attrs = attrs[count:]
	}
	return b.Tree(), nil
}
