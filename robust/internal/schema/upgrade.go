package schema

import (
	"encoding/json"
	"slices"
)

// Formats 1 and 2 kept no counts. This file begins them from what those formats hold.

type earlierLook struct {
	Earlier *earlierSetting `json:"setting,omitempty"`
}

// An earlierSetting is what format 2 knew of a look's surroundings.
type earlierSetting struct {
	Before   earlierSide `json:"before"`
	After    earlierSide `json:"after"`
	Group    string      `json:"group"`
	Position Marks       `json:"position"`
	Alone    bool        `json:"alone"`
	Icon     Mark        `json:"icon"`
	Rivals   int         `json:"rivals"`
	Lineup   *struct {
		At      int     `json:"at"`
		Members []Marks `json:"members"`
	} `json:"lineup"`
}

// UnmarshalJSON passes over the keys that no aspect needs, which a file may not otherwise have.
func (s *earlierSetting) UnmarshalJSON(data []byte) error {
	type keys earlierSetting
	return json.Unmarshal(data, (*keys)(s))
}

type earlierSide struct {
	Words Marks `json:"words"`
	// Fixed says that the words belonged to the value, and Blank that none ever did.
	Fixed bool `json:"fixed"`
	Blank bool `json:"blank"`
}

// Upgrade brings fields of an earlier format up to date.
func Upgrade(fields []*Field) {
	for _, f := range fields {
		for _, v := range f.Variants {
			p := &v.Profile
			p.Unshadowed = !p.AnyLook(func(look *Look) bool { return look.Earlier != nil })
			for i := range p.Looks {
				if look := &p.Looks[i]; look.Channel.InPage() {
					look.upgrade(p, f.Single(v))
				}
			}
			Upgrade(v.Cells)
		}
	}
}

func (l *Look) upgrade(p *Profile, single bool) {
	was := l.Earlier
	if was == nil {
		was = &earlierSetting{Rivals: 1} // format 1 did not look for any
	}
	l.StemsBefore, l.StemsAfter, l.Position = was.Before.Words, was.After.Words, was.Position
	l.Peered = l.Traits&Peered != 0 && !was.Alone
	l.Setting, l.Earlier = Setting{}, nil

	// count notes that every example had the same marks. Those formats kept words only where they could be trusted.
	count := func(known bool, aspect Aspect, marks Marks) {
		if known {
			l.Setting[aspect] = CountsOf(slices.Repeat([]Marks{marks}, max(2, len(p.Seen)))...)
		}
	}
	isNumber := single && l.Channel == Shown && p.Shape.IsNumber()
	count(l.Label != "" && single, Label, LabelStems(l.Label))
	count(l.Label == "" && isNumber && was.Before.Blank, Label, nil)
	count(l.Column != "", Column, StemsOf(l.Column).With(Stems(was.Group)...))
	count(l.Peered && isNumber && was.After.Fixed, Suffix, was.After.Words)
	count(l.Peered && len(p.Units) > 0, Unit, p.Units)
	count(was.Icon != 0, Icon, Marks{was.Icon})
	count(isNumber, Number, Flag(true))
	count(isNumber && len(p.Shape.Patterns) == 1, Currency, Currencies(p.Shape.Patterns...))
	count(isNumber && was.Rivals == 0, Cheaper, nil)
	count(single && l.Traits&Struck == 0, Stroke, nil)
	count(l.Traits&(Aside|Hidden) == 0 && !p.Ever(Aside), Region, nil)
	if was.Lineup != nil && single {
		count(true, Order, OrderMarks(was.Lineup.At, len(was.Lineup.Members)))
	}
}
