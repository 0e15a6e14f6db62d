package judge

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/read"
)

// A Mark is a 24-bit hash of a text, or of a place in a page. Marks let a set recognise
// a page's parts without holding them. They are stored, so how they are made never changes.
type Mark uint32

// Marks is a sorted set, stored as base64.
type Marks []Mark

func (m Marks) has(mark Mark) bool {
	_, found := slices.BinarySearch(m, mark)
	return found
}

func (m Marks) with(more ...Mark) Marks {
	all := append(slices.Clip(m), more...)
	slices.Sort(all)
	return slices.Compact(all)
}

// MarshalText returns three bytes a mark, in base64.
func (m Marks) MarshalText() ([]byte, error) {
	raw := make([]byte, 0, 3*len(m))
	for _, mark := range m {
		raw = append(raw, byte(mark>>16), byte(mark>>8), byte(mark))
	}
	return base64.StdEncoding.AppendEncode(nil, raw), nil
}

// UnmarshalText is the inverse of [Marks.MarshalText].
func (m *Marks) UnmarshalText(text []byte) error {
	raw, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(raw)%3 != 0 {
		return errors.New("invalid marks")
	}
	*m = make(Marks, 0, len(raw)/3)
	for b := range slices.Chunk(raw, 3) {
		*m = append(*m, Mark(b[0])<<16|Mark(b[1])<<8|Mark(b[2]))
	}
	slices.Sort(*m)
	return nil
}

// A hash is FNV-1a in progress.
type hash uint32

const fresh hash = 2166136261

func (h hash) add(s string) hash {
	for i := range len(s) {
		h = (h ^ hash(s[i])) * 16777619
	}
	return h
}

func (h hash) mix(other hash) hash { return (h<<5 | h>>27 ^ other) * 16777619 }

func (h hash) mark() Mark { return Mark(h^h>>24) & 0xffffff }

// markedBytes of a text tell it from the others well enough.
const markedBytes = 96

func textMark(text string) Mark { return fresh.add(text[:min(len(text), markedBytes)]).mark() }

// signedTokens keeps out the tail of a long class list, where sites put an item's categories.
const signedTokens = 3

// signature hashes what a template says of a node: its tag and its naming attributes.
func signature(p *read.Page, n dom.Node) hash {
	if n == dom.None {
		return fresh
	}
	tag := p.Tag(n)
	sum := fresh.add(tag)
	if tag == "body" || tag == "html" {
		return sum
	}
	attrs := p.Attrs(n)
	for i := range attrs {
		switch a := &attrs[i]; a.Key {
		case "class":
			for tokens, rest := 0, a.Val; rest != "" && tokens < signedTokens; {
				var token string
				token, rest, _ = strings.Cut(rest, " ")
				if token = strings.TrimSpace(token); token == "" || read.Numbered(token) {
					continue
				}
				if stem := read.Stem(token); strings.HasSuffix(stem, "_") { // as CSS modules name things
					token = stem
				}
				sum, tokens = sum+fresh.add(token), tokens+1
			}
		case "itemprop", "name", "property", "data-testid":
			if !read.Numbered(a.Val) {
				sum += fresh.add(a.Key).add(a.Val)
			}
		}
	}
	return sum
}

// place marks a node by its own signature and those of its parent and grandparent.
func (p *Page) place(n dom.Node) Mark {
	if p.survey != nil {
		return p.survey.places[n]
	}
	parent := p.Parent(n)
	grandparent := dom.None
	if parent != dom.None {
		grandparent = p.Parent(parent)
	}
	return markPlace(signature(p.Page, n), signature(p.Page, parent), signature(p.Page, grandparent))
}

// placeOf marks where a spot stands: for JSON, its route.
func (p *Page) placeOf(sp *spot) Mark {
	if sp.channel == Data {
		return fresh.add(sp.reader.JSON.String()).mark()
	}
	return p.survey.places[sp.sample()]
}

func markPlace(own, parent, grandparent hash) Mark { return grandparent.mix(parent).mix(own).mark() }
