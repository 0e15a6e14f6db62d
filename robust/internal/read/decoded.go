package read

import (
	"encoding/base64"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/payload"
)

// Next.js sends its data in pieces, a script each: as text or, if it is none, in base 64.
const (
	flightText  = `self.__next_f.push([1,"`
	flightBytes = `self.__next_f.push([3,"`
	// flightDecoded has the words by which a wrapper may know such a script.
	flightDecoded = "self.__next_f.push([1,null])\n"
)

// Decoded returns a script with its data as plain JSON, which reads the same if it is put in the script's place.
// The first piece of Next.js's data stands for them all.
func (p *Page) Decoded(script dom.Node) string {
	source := p.scriptText(script)
	id, _ := p.Attr(script, "id")
	_, isNuxts := p.Attr(script, "data-nuxt-data")
	switch {
	case (isNuxts || id == "__NUXT_DATA__") && strings.HasPrefix(strings.TrimLeft(source, whiteSpace), "["):
		return p.decoded.Get(script, func() string { return payload.Devalue(source) })
	case !isFlight(source):
		return source
	}
	if first, whole := p.flight(); script == first {
		return whole
	}
	return ""
}

func (p *Page) scriptText(script dom.Node) string { return p.Data(min(script+1, p.End(script)-1)) }

func isFlight(source string) bool {
	return strings.HasPrefix(source, flightText) || strings.HasPrefix(source, flightBytes)
}

func (p *Page) decodeFlight() (first dom.Node, whole string) {
	var stream strings.Builder
	for _, n := range p.Select(allScripts, p.Scope(dom.Root)) {
		source := p.scriptText(n)
		if !isFlight(source) {
			continue
		}
		if first == dom.Root {
			first = n
		}
		quote := len(flightText) - 1
		piece := unquote(source[quote:payload.StringEnd(source, quote)])
		if strings.HasPrefix(source, flightBytes) {
			decoded, _ := base64.StdEncoding.DecodeString(piece) // what is cut off ends the stream
			piece = string(decoded)
		}
		stream.WriteString(piece)
	}
	return first, flightDecoded + payload.Flight(stream.String())
}
