package wire

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/net/html"
	"google.golang.org/protobuf/proto"

	"github.com/collyheal/collyheal/robust/change"
	"github.com/collyheal/collyheal/robust/dom"
)

// oddTree holds what would not survive as source: a block in a paragraph, adjacent and
// empty texts, and bytes that are no UTF-8.
func oddTree() *dom.Tree {
	b := dom.NewBuilder(0)
	b.Open("p", []html.Attribute{{Key: "class", Val: "a b"}, {Namespace: "xlink", Key: "href"}})
	b.Open("div", nil)
	b.Open("br", nil)
	b.Close()
	b.Close()
	b.Text("caf\xe9")
	b.Text("")
	b.Close()
	b.Open("p", []html.Attribute{{Key: "id", Val: "p"}})
	return b.Tree()
}

func everyEdit() change.Response {
	s := change.NewScript(oddTree())
	s.SetAttr(s.Insert("b", 1, dom.None, 2), "class", "\xff")
	s.SetText(s.InsertText("new", 1, dom.None), "newer")
	s.Relabel(s.Clone(2, 6, dom.None), "span")
	s.Move(3, 6, dom.None)
	s.DropAttr(6, "id")
	s.Rename("class", "a", "z")
	s.Delete(2)
	s.Remove(6)
	return change.Response{Futures: [][]change.Future{{s.Future(), nil, s.Future()[:2]}, {}}}
}

func outline(t *dom.Tree) (lines []string) {
	for n := range dom.Node(t.Len()) {
		lines = append(lines, fmt.Sprintf("%d %q %q %q %d %d %d", t.Kind(n), t.Tag(n), t.Data(n), t.Attrs(n), t.Parent(n), t.PrevSibling(n), t.End(n)))
	}
	return lines
}

func marshal(t testing.TB, m proto.Message) []byte {
	b, err := proto.Marshal(m)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestRequestRoundTrip(t *testing.T) {
	want := change.Request{Pages: []*dom.Tree{oddTree(), dom.NewBuilder(0).Tree()}, Count: 7, Seed: 1 << 63, Params: []byte{0xff}}
	var m Request
	if err := proto.Unmarshal(marshal(t, EncodeRequest(want)), &m); err != nil {
		t.Fatal(err)
	}
	got, err := m.Decode()
	if diff := cmp.Diff(want, got, cmp.Transformer("outline", outline)); err != nil || diff != "" {
		t.Errorf("error %v, difference %s", err, diff)
	}
}

func TestResponseRoundTrip(t *testing.T) {
	var m Response
	if err := proto.Unmarshal(marshal(t, EncodeResponse(everyEdit())), &m); err != nil {
		t.Fatal(err)
	}
	got, err := m.Decode()
	if diff := cmp.Diff(everyEdit(), got, cmpopts.EquateEmpty()); err != nil || diff != "" {
		t.Errorf("error %v, difference %s", err, diff)
	}
}

func TestMalformedResponse(t *testing.T) {
	for name, spoil := range map[string]func(*Scripts){
		"short column":     func(m *Scripts) { m.Adopts = m.Adopts[1:] },
		"too many edits":   func(m *Scripts) { m.Lengths[1] = 1<<32 - 1 },
		"unknown string":   func(m *Scripts) { m.Values[0] = 1000 },
		"string past data": func(m *Scripts) { m.Strings.Lengths[0]++ },
		"no strings":       func(m *Scripts) { m.Strings = nil },
	} {
		m := EncodeResponse(everyEdit())
		spoil(m.Pages[0])
		if _, err := m.Decode(); !errors.Is(err, errMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// Whatever a plugin sends is refused or gives a tree, without a panic.
func FuzzResponse(f *testing.F) {
	f.Add(marshal(f, EncodeResponse(everyEdit())))
	page := oddTree()
	f.Fuzz(func(t *testing.T, data []byte) {
		var m Response
		if proto.Unmarshal(data, &m) != nil {
			return
		}
		resp, _ := m.Decode()
		for _, future := range slices.Concat(resp.Futures...) {
			out, err := change.Apply(page, future)
			if err != nil && !errors.Is(err, change.ErrInvalid) || err == nil && len(out.Origin) != out.Tree.Len() {
				t.Fatalf("%v: error %v, outcome %v", future, err, out)
			}
		}
	})
}

func FuzzRequest(f *testing.F) {
	f.Add(marshal(f, EncodeRequest(change.Request{Pages: []*dom.Tree{oddTree()}, Count: 1})))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m Request
		if proto.Unmarshal(data, &m) != nil {
			return
		}
		req, _ := m.Decode()
		for _, page := range req.Pages {
			if again, err := encodePage(page).decode(); err != nil || !slices.Equal(outline(page), outline(again)) {
				t.Fatalf("%q does not survive: %v", outline(page), err)
			}
		}
	})
}

// BenchmarkRoundTrip sets a page and an answer of 100,000 edits beside the parse of that page.
func BenchmarkRoundTrip(b *testing.B) {
	var source strings.Builder
	for i := range 650 {
		fmt.Fprintf(&source, `<li class="row"><a href="/item/%d">Item %[1]d</a> in stock</li>`, i)
	}
	parse := func() *dom.Tree {
		page, err := dom.Parse([]byte(source.String()), "")
		if err != nil {
			b.Fatal(err)
		}
		return page
	}
	req, futures := change.Request{Pages: []*dom.Tree{parse()}}, make([]change.Future, 128)
	for i := range 100_000 {
		futures[i%128] = append(futures[i%128], change.Edit{Op: change.SetAttr, Node: dom.Node(i % 2600), Name: "class", Value: fmt.Sprint("c", i%500)})
	}
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			parse()
		}
	})
	b.Run("request", func(b *testing.B) {
		for b.Loop() {
			var m Request
			err := proto.Unmarshal(marshal(b, EncodeRequest(req)), &m)
			if _, decodeErr := m.Decode(); err != nil || decodeErr != nil {
				b.Fatal(err, decodeErr)
			}
		}
	})
	b.Run("response", func(b *testing.B) {
		for b.Loop() {
			var m Response
			err := proto.Unmarshal(marshal(b, EncodeResponse(change.Response{Futures: [][]change.Future{futures}})), &m)
			if _, decodeErr := m.Decode(); err != nil || decodeErr != nil {
				b.Fatal(err, decodeErr)
			}
		}
	})
}
