package setting

import (
	"maps"
	"slices"

	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/page"
	"github.com/collyheal/collyheal/robust/internal/read"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Sighting is the setting of one value.
type Sighting map[schema.Aspect]schema.Marks

// Read returns a value's setting, in the aspects that a look counts.
func Read(v Value, look *schema.Look) Sighting {
	var names schema.Marks
	for _, item := range v.Items {
		if name := namesOf(v.Page, item.Node, v.Scope); !names.Has(name) && len(names) < maxNames {
			names = names.With(name)
		}
	}
	s := Sighting{schema.OwnNames: names}
	for _, a := range aspects {
		if _, counted := look.Setting[a.name]; !counted {
			continue
		}
		if r := a.read(v, look); !r.void {
			s[a.name] = r.marks
		}
	}
	return s
}

// IsUsualBut reports whether a sighting agrees with the usual setting in all aspects but one.
func (s Sighting) IsUsualBut(other schema.Aspect, usual schema.Setting) bool {
	for aspect, marks := range s {
		if change := usual[aspect].Compare(marks); aspect != other && change.Gained+change.Lost > 0 {
			return false
		}
	}
	return true
}

// maxNames bounds those of a list whose items each have their own.
const maxNames = 16

// With returns a setting with more sightings counted.
func With(setting schema.Setting, sightings ...Sighting) schema.Setting {
	wider := schema.Setting{}
	maps.Copy(wider, setting)
	for _, s := range sightings {
		for aspect, marks := range s {
			wider[aspect] = wider[aspect].With(marks)
		}
	}
	return wider
}

// A Form says which aspects mean something for a field.
type Form struct {
	// Many says that it is a list, Number that all its values are short numbers, and Short that none is a passage.
	Many, Number, Short bool
}

// Learn counts the settings of a look's values on the examples. isValue reports whether a text is that of some field.
func Learn(values []Value, look *schema.Look, form Form, isValue func(text string) bool) schema.Setting {
	learnt := *look
	learnt.Setting = schema.Setting{}
	for _, name := range form.aspects(values[0], look) {
		learnt.Setting[name] = schema.Counts{}
	}
	if counts, counted := learnt.Setting[schema.Amounts]; counted { // first, since Cheaper and Dearer leave out the constant amounts
		for _, v := range values {
			counts = counts.With(amounts(v, look).marks)
		}
		learnt.Setting[schema.Amounts] = counts
	}
	var setting schema.Setting
	for _, v := range values {
		setting = With(setting, Read(v, &learnt))
	}
	learnt.Setting = setting

	form.vouch(values[0], &learnt)
	form.dropIdle(values[0], &learnt, isValue)
	form.dropUnsteady(values, &learnt)
	if _, goesByOrder := setting[schema.Order]; goesByOrder && look.Peered && !values[0].inRow() {
		for _, v := range values {
			var texts schema.Marks
			for _, peer := range Peers(v, look) {
				texts = texts.With(schema.TextMark(peer.first().Text))
			}
			setting[schema.PeerTexts] = setting[schema.PeerTexts].With(texts)
		}
	}
	return setting
}

// vouch counts some words of a single example twice, where the markup bears them out as a second example would.
func (f Form) vouch(v Value, look *schema.Look) {
	next := v.Page.Beside(v.first().Node, v.Reader, page.After)
	vouched := map[schema.Aspect]bool{
		schema.Label:  look.Label != "" && (!f.Many || look.Peered),
		schema.Suffix: look.Label == "" && look.Peered && next.Bond == page.Paired && read.Wordy(next.Text),
	}
	for name, counts := range look.Setting {
		if counts.Of == 1 && vouched[name] {
			look.Setting[name] = counts.With(counts.Seen())
		}
	}
}

// dropIdle drops the aspects that were blank and may be filled harmlessly, and those whose words are another field's value.
func (f Form) dropIdle(v Value, look *schema.Look, isValue func(text string) bool) {
	for _, a := range aspects {
		counts, counted := look.Setting[a.name]
		if !counted {
			continue
		}
		isBlank := len(counts.Seen()) == 0
		isItemText := a.is(stemmed) && isValue(a.read(v, look).words) && look.Label == ""
		// Words come and go beside a text, as badges do. Beside a number they say what it counts.
		mayBeFilled := a.name == schema.Icon || !f.Number && (a.name == schema.Label || a.name == schema.Suffix)
		if isBlank && mayBeFilled || !isBlank && isItemText {
			delete(look.Setting, a.name)
		}
	}
}

// dropUnsteady drops the aspects that come and go on unchanged sites, unless nothing else tells the values from their peers.
func (f Form) dropUnsteady(values []Value, look *schema.Look) {
	for _, name := range []schema.Aspect{schema.Order, schema.Section, schema.Suffix} {
		counts, counted := look.Setting[name]
		isSteady := name == schema.Suffix && f.Number || name == schema.Section && (f.Many || !look.Peered)
		if !counted || isSteady {
			continue
		}
		delete(look.Setting, name)
		if !isTold(values, look) && (name == schema.Order || len(counts.Constant()) > 0) {
			look.Setting[name] = counts
		}
	}
}

// aspects returns those that mean something for a look of this form.
func (f Form) aspects(v Value, look *schema.Look) []schema.Aspect {
	r, heading := v.Reader, v.Page.Heading(v.first().Node, v.Scope)
	names := []schema.Aspect{schema.Region}
	add := func(apply bool, more ...schema.Aspect) {
		if apply {
			names = append(names, more...)
		}
	}
	isTableCell := v.inRow() && look.Column != "" // what stands before it is another cell
	add(!isTableCell && (!f.Many || look.Peered && !r.Element), schema.Label)
	add(!f.Many || !r.Element, schema.Column)
	add(f.Many || look.Peered || heading != dom.None && v.Page.Tag(heading) == "caption", schema.Section)
	add(v.Page.IsLink(v.first().Node, r), schema.Target)
	if f.Many {
		return names
	}
	isText := look.Channel == schema.Shown && !r.Element
	isShownNumber := look.Channel == schema.Shown && f.Number
	// In a table of facts, like numbers stand side by side, each with its label. Only a price may go on sale.
	isFact := look.Peered && look.Label != "" && len(schema.Currencies(v.first().Text)) == 0
	add(look.Peered, schema.Icon)
	add(isText && look.Peered && look.Label+look.Column == "", schema.Number)
	add(isText && (f.Number || look.Peered), schema.Suffix)
	add(isText && f.Short && !r.Own, schema.Parts)
	add(isShownNumber, schema.Number, schema.Prefix, schema.Unit, schema.Currency)
	add(isShownNumber && !isFact, schema.Amounts, schema.Cheaper, schema.Dearer)
	add(f.Number && (r.Own || v.Page.Kind(v.first().Node) == dom.Text), schema.Inner)
	return append(names, schema.Stroke, schema.Order)
}

// isTold reports whether more than their order tells a look's values from their peers, or would if they had any.
func isTold(values []Value, look *schema.Look) bool {
	unordered := *look
	unordered.Setting = maps.Clone(look.Setting)
	delete(unordered.Setting, schema.Order)
	delete(unordered.Setting, schema.Cheaper)
	delete(unordered.Setting, schema.Dearer)
	peers := 0
	for _, v := range read.Sample(values, sampledItems) {
		for _, peer := range Peers(v, look) {
			peers++
			if c := Compare(peer, &unordered); !c.Surprising() {
				return false
			}
		}
	}
	own := Compare(values[0], &unordered)
	return peers > 0 || own.Labelled()
}

// Peers returns the other values that stand in a look's places, beside a single one.
func Peers(v Value, look *schema.Look) (peers []Value) {
	const most = 60
	own := v.first()
	nodes := slices.DeleteFunc(v.Page.InPlaces(look.Places, v.Scope), func(n dom.Node) bool { return v.Page.Nested(n, own.Node) })
	r := v.Reader
	r.Cut = read.Cut{}
	for _, item := range r.Read(v.Page.Page, read.Sample(nodes, most)) {
		if item.Text != own.Text {
			peers = append(peers, Value{v.Page, v.Scope, r, []read.Item{item}})
		}
	}
	return peers
}
