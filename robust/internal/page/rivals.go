package page

import (
	"math"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/expr"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Bounds on the part of a page that is close to a value.
const (
	closeLevels = 3
	closeNodes  = 64
)

// vicinity returns the part of a scope that is close to n. It does not reach beyond a table cell.
func (p *Page) vicinity(n dom.Node, scope expr.Scope) expr.Scope {
	for range closeLevels {
		up := p.Parent(n)
		isCell := p.Tag(n) == "td" || p.Tag(n) == "dd"
		isClose := up > dom.Root && scope.Holds(up) && p.End(up)-up <= closeNodes
		if isCell || !isClose {
			break
		}
		n = up
	}
	return expr.Scope{Node: n, End: min(p.End(n), n+closeNodes)}
}

// A Rival is another amount close to a value.
type Rival struct {
	Text string
	// Ratio is how many times the value it is.
	Ratio float64
}

// Rivals returns the amounts close to an item that have its sign or unit, such as "$9" or "9 kg".
// What is struck out or hidden is no rival, nor is what lies in a sidebar that the item does not.
func (p *Page) Rivals(item read.Item, scope expr.Scope) (rivals []Rival) {
	own, isAmount := amountOf(item.Text)
	if !isAmount {
		return nil
	}
	near := p.vicinity(item.Node, scope)
	for n := near.Node; n < near.End; n++ {
		if n == item.Node || p.Unseen(n) {
			n = p.End(n) - 1
			continue
		}
		if p.Contains(n, item.Node) || !p.mayHoldAmount(n) {
			continue
		}
		ratio, isRival := own.ratioIn(p.Short(n))
		if isRival && p.NearTraits(n)&(schema.Struck|schema.Hidden) == 0 && (!p.Aside(n) || p.Aside(item.Node)) {
			rivals = append(rivals, Rival{p.Short(n), ratio})
			n = p.End(n) - 1
		}
	}
	return rivals
}

// mayHoldAmount reports whether n is a text with a digit, or a small element over whose children a sign and a number may be split.
func (p *Page) mayHoldAmount(n dom.Node) bool {
	if p.Kind(n) == dom.Text {
		return read.HasDigit(p.Data(n))
	}
	const fewest, most = 4, 8
	return fewest <= p.End(n)-n && p.End(n)-n <= most
}

// An amount is a text with one number.
type amount struct {
	sign, unit string
	number     float64
}

// amountOf reports false for a mere count too, since unrelated counts often stand side by side.
func amountOf(text string) (a amount, isAmount bool) {
	a.sign, a.number, a.unit, isAmount = Amount(text)
	isCount := a.sign+a.unit == "" && a.number == math.Trunc(a.number)
	return a, isAmount && !isCount
}

// Amount takes apart a short text that has one number.
func Amount(text string) (before string, number float64, after string, isAmount bool) {
	from, to := Numeral(text)
	if from == to || len(text) > MaxLabelBytes || read.HasDigit(text[to:]) {
		return "", 0, "", false
	}
	return strings.TrimSpace(text[:from]), numberOf(text[from:to]), strings.TrimSpace(text[to:]), true
}

// Magnitude returns the logarithm of the first number in a text, by which two values of one field can be compared.
func Magnitude(text string) float64 {
	from, to := Numeral(text)
	return math.Log(numberOf(text[from:to]) + 0.1)
}

// Ratio returns how many times one amount is another. It reports false unless both have one number, and the same sign or unit.
func Ratio(text, to string) (ratio float64, areAmounts bool) {
	own, isAmount := amountOf(to)
	if !isAmount {
		return 0, false
	}
	return own.ratioIn(text)
}

// ratioIn compares the amount with the first different one in a text. A bare number is only compared with a bare number.
func (a amount) ratioIn(text string) (ratio float64, found bool) {
	for start := 0; ; {
		from, to := Numeral(text[start:])
		if from == to {
			return 0, false
		}
		from, to = start+from, start+to
		before, after := strings.TrimSpace(text[:from]), strings.TrimSpace(text[to:])
		alike := strings.HasSuffix(before, a.sign) && strings.HasPrefix(after, a.unit)
		if a.sign+a.unit == "" {
			alike = before+after == ""
		}
		if other := numberOf(text[from:to]); alike && other != a.number {
			return other / max(a.number, 0.01), true
		}
		start = to
	}
}

// Numeral returns where the first number in a text starts and ends, with its decimals and groups of digits. They are equal if there is none.
func Numeral(text string) (from, to int) {
	digitsAt := func(i int) (count int) {
		for i+count < len(text) && '0' <= text[i+count] && text[i+count] <= '9' {
			count++
		}
		return count
	}
	from = strings.IndexAny(text, "0123456789")
	if from < 0 {
		return 0, 0
	}
	to = from + digitsAt(from)
	for to < len(text) {
		next := digitsAt(to + 1)
		continues := next > 0 && strings.IndexByte(".,'", text[to]) >= 0 || next == 3 && text[to] == ' '
		if !continues {
			break
		}
		to += 1 + next
	}
	return from, to
}

var digits = strings.NewReplacer(".", "", ",", "", "'", "", " ", "").Replace

// numberOf reads a numeral well enough to compare it with another of the same page.
func numberOf(numeral string) float64 {
	if i := strings.LastIndexAny(numeral, ".,"); i >= 0 && len(numeral)-i != len(",000") {
		numeral = digits(numeral[:i]) + "." + numeral[i+1:]
	} else {
		numeral = digits(numeral)
	}
	v, _ := strconv.ParseFloat(numeral, 64)
	return v
}
