package fill

import (
	"net/url"
	"reflect"
	"testing"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

func TestTimes(t *testing.T) {
	const zoned, want = "Jan 2 2006 15:04 MST", "2024-05-01T08:00:00Z"
	for _, test := range []struct{ layout, text, want string }{
		{"", "2024-05-01T10:00:00+0200", want}, {"", "2024-05-01T10:00:00+02", want}, {"", "2024-05-01T10:00+02:00", want},
		{"", "2024-05-01T08:00Z", want}, {"", "2024-05-01 08:00", want}, {"", "2024-05-01 03:00:00 -0500", want}, {"", "20240501T080000Z", want},
		{"", "2024-05-01T08:00:00,25z", "2024-05-01T08:00:00.25Z"}, {"", "2024-05-01", "2024-05-01T00:00:00Z"},
		{"", "2024", ""}, {"", "2024-02-30", ""}, {"", "2024-05-01T25:00", ""}, {"", "2024-05-01 08:00 EDT", ""}, {"", "", ""},
		{zoned, "May 1 2024 08:00 UTC", want}, {zoned, "May 1 2024 08:00 GMT", want}, {zoned, "May 1 2024 04:00 EDT", want}, {zoned, "May 1 2024 10:00 CEST", want},
		{"", "2024-05-01T08:00:00-00:00", want}, {"", "2024-05-01 09:00-11:00", ""}, {"", "2024-05-01T18:00-20:00", ""}, {"", "2024-05-01T03:00-05:00", want},
		{zoned, "May 1 2024 13:30 IST", ""}, {zoned, "May 1 2024 11:00 GMT+3", ""}, {zoned, want, want},
		{"Jan 2 2006 15:04 PDT", "May 1 2024 01:00 PDT", want}, {"Jan 2 2006 3:04 PM (CEST)", "May 1 2024 10:00 AM (CEST)", want},
		{zoned + "-07:00", "May 1 2024 00:00 UTC-08:00", want}, {zoned + "-0700", "May 1 2024 10:00 GMT+0200", want}, {"Jan 2 2006 15:04 UTC-07", "May 1 2024 09:00 UTC+01", want},
		{"Jan 2 2006 15:04 -0700 MST", "May 1 2024 13:30 +0530 IST", want},
	} {
		var got time.Time
		err := parseTime(&field{layout: test.layout}, reflect.ValueOf(&got).Elem(), source{text: test.text})
		if (err != nil) != (test.want == "") || err == nil && got.UTC().Format(time.RFC3339Nano) != test.want {
			t.Errorf("%q = %v, %v; want %q", test.text, got, err, test.want)
		}
	}
}

func TestATimeInTheTagsZone(t *testing.T) {
	fields, err := fieldsOf(reflect.TypeFor[struct {
		Bare  time.Time `heal:"bare,layout=Jan 2, 2006 15:04,zone=Asia/Kolkata"`
		Named time.Time `heal:"named,zone=Asia/Kolkata,layout=Jan 2, 2006 15:04 MST"`
	}](), nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, f := range map[string]*field{"May 1, 2024 13:30": fields[0], "2024-05-01 13:30": fields[0], "2024-05-01T08:00Z": fields[0],
		"May 1, 2024 13:30 IST": fields[1], "May 1, 2024 10:00 CEST": fields[1], "May 1, 2024 08:00 UTC": fields[1]} {
		var got time.Time
		if err := parseTime(f, reflect.ValueOf(&got).Elem(), source{text: text}); err != nil || !got.Equal(time.Date(2024, 5, 1, 8, 0, 0, 0, time.UTC)) {
			t.Errorf("%q = %v, %v", text, got, err)
		}
	}
}

func TestATimeThatTheClocksSkip(t *testing.T) {
	for _, test := range []struct{ zone, layout, text, want string }{
		{"America/Santiago", "", "2024-09-08", "2024-09-08T01:00:00-03:00"},
		{"America/Santiago", "2 Jan 2006", "8 Sep 2024", "2024-09-08T01:00:00-03:00"},
		{"America/Santiago", "2 Jan 2006 15:04 MST", "2024-09-08", "2024-09-08T01:00:00-03:00"},
		{"Asia/Beirut", "", "2024-03-31", "2024-03-31T01:00:00+03:00"},
		{"Pacific/Apia", "", "2011-12-30", ""},
		{"America/New_York", "", "2024-03-10 02:30", ""},
		{"Europe/Berlin", "2.1.2006 15:04", "31.3.2024 02:30", ""},
		{"Europe/Berlin", "", "2024-03-31 03:30", "2024-03-31T03:30:00+02:00"},
		{"Europe/Berlin", "", "2024-03-31T02:30+01:00", "2024-03-31T02:30:00+01:00"},
		{"Europe/Berlin", "2.1.2006 15:04 -07", "31.3.2024 02:30 +01", "2024-03-31T02:30:00+01:00"},
		{"Europe/Berlin", "2.1.2006 15:04 MST", "31.3.2024 02:30 CET", "2024-03-31T03:30:00+02:00"},
	} {
		zone, err := time.LoadLocation(test.zone)
		if err != nil {
			t.Fatal(err)
		}
		var got time.Time
		err = parseTime(&field{layout: test.layout, zone: zone}, reflect.ValueOf(&got).Elem(), source{text: test.text})
		if (err != nil) != (test.want == "") || err == nil && got.Format(time.RFC3339) != test.want {
			t.Errorf("%q in %s = %v, %v; want %q", test.text, zone, got, err, test.want)
		}
	}
}

func TestALayoutMayNotDropItsZone(t *testing.T) {
	for layout, isSound := range map[string]bool{"15:04 IST": false, "15:04 ET": false, "15:04 GMT+2": false, "15:04 PM MST": true, "2006-01-02T15:04Z": true, "15:04 -0700 (IST)": true} {
		if err := checkZone(layout); (err == nil) != isSound {
			t.Errorf("%s: %v", layout, err)
		}
	}
}

func TestDurations(t *testing.T) {
	const refused = -1
	for text, want := range map[string]time.Duration{
		"1h 30m": 90 * time.Minute, "PT1H30M": 90 * time.Minute, "P0DT1H30M": 90 * time.Minute, "P0Y0M0DT0H30M0.000S": 30 * time.Minute, "P1DT2H": 26 * time.Hour,
		"P2W": 14 * 24 * time.Hour, "PT0,5H": 30 * time.Minute, "PT86400S": 24 * time.Hour, "PT0S": 0,
		"P1M": refused, "P1Y": refused, "P": refused, "PT": refused, "PT5": refused, "P999999999D": refused, "soon": refused,
	} {
		var got time.Duration
		if err := parseDuration(nil, reflect.ValueOf(&got).Elem(), source{text: text}); (err != nil) != (want == refused) || err == nil && got != want {
			t.Errorf("%q = %v, %v; want %v", text, got, err, want)
		}
	}
}

// readAs reads a text of the page's element with the id "v".
func readAs[T any](f field, page, text string) (T, error) {
	var value T
	tree, _ := dom.Parse([]byte(page), "")
	n := dom.Root
	for id := ""; id != "v"; id, _ = tree.Attr(n, "id") {
		n++
	}
	f.elem = reflect.TypeFor[T]()
	f.parse = parserFor(f.elem)
	w := &filler{page: robust.Page{Tree: tree, URL: "https://shop.test/a/b?c=1"}}
	err := w.value(reflect.ValueOf(&value).Elem(), &f, robust.Value{Node: n, Text: text})
	return value, err
}

func TestANumberFromJSONHasAPoint(t *testing.T) {
	for _, known := range []notation{{labelled: ','}, {tagged: ','}} {
		for page, want := range map[string]float64{
			`<script id="v">{"price": 1.729}</script>`: 1.729, `<p id="v" data-state='{"prices":[1.729]}'>`: 1.729, `<p id="v">1.729</p>`: 1729,
		} {
			if got, err := readAs[float64](field{notation: known}, page, "1.729"); got != want {
				t.Errorf("%s with %+v = %v, %v; want %v", page, known, got, err, want)
			}
		}
	}
	if got, err := readAs[float64](field{notation: notation{labelled: ','}}, `<meta id="v" content="1.729">`, "1.729"); err == nil {
		t.Errorf("metadata that may be written either way is read as %v", got)
	}
}

func TestAnExponentIsReadOnlyInJSON(t *testing.T) {
	if got, err := readAs[int](field{}, `<script id="v">{"views": 1.25E7}</script>`, "1.25E7"); got != 12_500_000 {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := readAs[int](field{}, `<p id="v">12E3</p>`, "12E3"); err == nil {
		t.Errorf("a code is read as %v", got)
	}
}

func TestLinks(t *testing.T) {
	for _, test := range []struct{ page, text, want string }{
		{`<base href=" /shop/ "><a id="v" href="list/2">`, "list/2", "https://shop.test/shop/list/2"},
		{"<a id=v href='/list/\n2'>", "/list/ 2", "https://shop.test/list/2"},
		{`<a id="v" href="/list 2">`, "/list 2", "https://shop.test/list%202"},
		{`<a id="v" href="\list\2">`, `\list\2`, "https://shop.test/list/2"},
		{`<a id="v" href="100%">`, "100%", "https://shop.test/a/100%25"},
		{`<a id="v" href="HTTPS://Other.test:443">`, "HTTPS://Other.test:443", "https://other.test/"},
		{`<a id="v" href="#top">`, "#top", ""},
	} {
		if got, err := readAs[url.URL](field{}, test.page, test.text); got.String() != test.want || (err != nil) != (test.want == "") {
			t.Errorf("%s = %q, %v; want %q", test.page, got.String(), err, test.want)
		}
	}
}

func FuzzTime(f *testing.F) {
	f.Add("2024-05-01T10:00:00.5+02")
	f.Add("P0Y1DT2H0.5S")
	f.Fuzz(func(t *testing.T, text string) {
		var got time.Time
		var length time.Duration
		err := parseTime(&field{}, reflect.ValueOf(&got).Elem(), source{text: text})
		if want, strictErr := time.Parse(time.RFC3339, text); err == nil && strictErr == nil && !got.Equal(want) {
			t.Errorf("%q = %v, and package time has %v", text, got, want)
		}
		if parseDuration(nil, reflect.ValueOf(&length).Elem(), source{text: text}) == nil && text[0] == 'P' && isoPeriod.MatchString(text) && length < 0 {
			t.Errorf("%q = %v", text, length)
		}
	})
}
