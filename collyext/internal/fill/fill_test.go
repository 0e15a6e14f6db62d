package fill

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
)

type values = map[string]robust.Value

func text(s string) robust.Value {
	return robust.Value{Text: s, Node: dom.None, Status: robust.Primary}
}

func items(all ...robust.Value) robust.Value { return robust.Value{Items: all, Status: robust.Primary} }

func row(cells values) robust.Value { return robust.Value{Fields: cells, Status: robust.Primary} }

var (
	absent = robust.Value{Status: robust.Absent}
	failed = robust.Value{Status: robust.Failed, Reason: "unsure"}
)

// fieldsFor describes a set that would give these values.
func fieldsFor(found values) []robust.Field {
	var fields []robust.Field
	for name, v := range found {
		f := robust.Field{Name: name, Kind: robust.Text}
		if len(v.Items) > 0 {
			f.Kind = robust.List
			if cells := v.Items[0].Fields; cells != nil {
				f.Kind, f.Layouts = robust.Records, []robust.Layout{{Fields: fieldsFor(cells)}}
			}
		}
		fields = append(fields, f)
	}
	return fields
}

func fillFrom[T any](t *testing.T, markup string, found values, strict bool) []Item {
	t.Helper()
	tree, err := dom.Parse([]byte(markup), "")
	if err != nil {
		t.Fatal(err)
	}
	plan, err := ForSet(reflect.TypeFor[T](), fieldsFor(found))
	if err != nil {
		t.Fatal(err)
	}
	page := robust.Page{Tree: tree, URL: "https://films.example/title/1"}
	return plan.Items(page, robust.Result{Fields: found}, Options{Strict: strict, Note: func(string, robust.Value) {}})
}

type credits struct {
	Director string `heal:"director"`
}

func TestTypes(t *testing.T) {
	type film struct {
		credits
		Year     uint16        `heal:"year"`
		Price    float32       `heal:"price,decimal=,"`
		Rating   *float64      `heal:"rating"`
		Sequel   *string       `heal:"sequel"`
		Note     string        `heal:"note, optional"`
		Released time.Time     `heal:"released,layout=Jan 2, 2006,optional"`
		Updated  time.Time     `heal:"updated"`
		Length   time.Duration `heal:"length"`
		Poster   url.URL       `heal:"poster"`
		Links    []*url.URL    `heal:"links"`
		Host     netip.Addr    `heal:"host"`
		Mirror   net.IP        `heal:"mirror"`
		Story    string        `heal:"story,html"`
		Teaser   string        `heal:"teaser,html"`
		Untagged string
	}
	got := fillFrom[film](t, `<base href="/media/"><div><p>A <b>crew</b> &amp; a cat</p></div>`, values{
		"director": text("R. Scott"), "year": text("(1979)"), "price": text("1.299 €"), "rating": text("8,5"), "sequel": absent, "note": absent,
		"released": text("May 25, 1979"), "updated": text("2024-02-03"), "length": text("PT1H57M"), "poster": text("a.jpg"),
		"links": items(text("//other.example/x")), "host": text("192.0.2.1"), "mirror": text("192.0.2.2"),
		"story": text("A crew & a cat"), "teaser": text("<script>"),
	}, false)
	want := film{
		credits: credits{"R. Scott"}, Year: 1979, Price: 1299, Rating: new(8.5),
		Released: time.Date(1979, 5, 25, 0, 0, 0, 0, time.UTC), Updated: time.Date(2024, 2, 3, 0, 0, 0, 0, time.UTC), Length: 117 * time.Minute,
		Poster: url.URL{Scheme: "https", Host: "films.example", Path: "/media/a.jpg"}, Links: []*url.URL{{Scheme: "https", Host: "other.example", Path: "/x"}},
		Host: netip.MustParseAddr("192.0.2.1"), Mirror: net.ParseIP("192.0.2.2"), Story: "A <b>crew</b> &amp; a cat", Teaser: "&lt;script&gt;",
	}
	if len(got) != 1 || got[0].Err != nil {
		t.Fatalf("got %+v", got)
	}
	if diff := cmp.Diff(want, got[0].Value.Interface(), cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		t.Error(diff)
	}
}

func TestWhatFailsAnItem(t *testing.T) {
	type item struct {
		Count  int8     `heal:"count"`
		Weight *float64 `heal:"weight"`
	}
	fallback := robust.Value{Text: "2", Status: robust.Fallback}
	tests := map[string]struct {
		count, weight robust.Value
		strict        bool
		want          error
		message       string
	}{
		"whole":                  {count: text("1"), weight: fallback},
		"required is absent":     {count: absent, weight: text("2"), want: ErrNoValue, message: `"count": no value: absent`},
		"required has failed":    {count: failed, weight: text("2"), want: ErrNoValue, message: "unsure"},
		"too large":              {count: text("300"), weight: absent, want: ErrNoValue, message: "300 does not fit"},
		"a fraction":             {count: text("1.5"), weight: absent, want: ErrNoValue, message: "1.5 does not fit"},
		"optional has failed":    {count: text("1"), weight: failed},
		"optional is ambiguous":  {count: text("1"), weight: text("1.299")},
		"strict, and a failure":  {count: text("1"), weight: text("1.299"), strict: true, want: ErrNoValue, message: "decimal mark"},
		"strict, and a fallback": {count: text("1"), weight: fallback, strict: true, want: ErrStrict},
		"strict, and absent":     {count: text("1"), weight: absent, strict: true},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			got := fillFrom[item](t, "<p>", values{"count": test.count, "weight": test.weight}, test.strict)[0]
			if !errors.Is(got.Err, test.want) || got.Err != nil && !strings.Contains(got.Err.Error(), test.message) {
				t.Errorf("error = %v, want %v with %q", got.Err, test.want, test.message)
			}
			if filled := got.Value.Interface().(item); (filled.Weight != nil) != got.Fields["weight"].Status.Found() {
				t.Errorf("weight = %v, but its status is %s", filled.Weight, got.Fields["weight"].Status)
			}
		})
	}
}

func TestAnItemOfNothingButFailuresIsNotWhole(t *testing.T) {
	type item struct {
		Name *string `heal:"name"`
	}
	if got := fillFrom[item](t, "<p>", values{"name": failed}, false)[0]; !errors.Is(got.Err, ErrNoValue) {
		t.Errorf("error = %v", got.Err)
	}
}

type showing struct {
	Time  string   `heal:"time"`
	Seats []string `heal:"seats"`
}

func programme() values {
	return values{"cinema": text("Rex"), "showings": items(
		row(values{"time": text("18:00"), "seats": items(text("A1"), text("A2"))}),
		row(values{"time": absent, "seats": items(text("B1"))}),
		row(values{"time": text("21:00"), "seats": absent}),
	)}
}

func summary(all []Item) (whole, bad []any) {
	for _, item := range all {
		if item.Err == nil {
			whole = append(whole, item.Value.Interface())
		} else {
			bad = append(bad, item.Row, item.Value.Interface())
		}
	}
	return whole, bad
}

func TestABadRowFailsAlone(t *testing.T) {
	type page struct {
		Showings []*showing `heal:"showings"`
	}
	whole, bad := summary(fillFrom[page](t, "<p>", programme(), false))
	want := [][]any{{page{[]*showing{{"18:00", []string{"A1", "A2"}}, {"21:00", nil}}}}, {1, showing{"", []string{"B1"}}}}
	if diff := cmp.Diff(want, [][]any{whole, bad}); diff != "" {
		t.Error(diff)
	}
}

func TestRowsAreItemsWithThePagesFields(t *testing.T) {
	type entry struct {
		Time   string `heal:"time"`
		Cinema string `heal:"cinema"`
	}
	whole, bad := summary(fillFrom[entry](t, "<p>", programme(), false))
	want := [][]any{{entry{"18:00", "Rex"}, entry{"21:00", "Rex"}}, {1, entry{"", "Rex"}}}
	if diff := cmp.Diff(want, [][]any{whole, bad}); diff != "" {
		t.Error(diff)
	}
}

type loop struct {
	Replies []loop `heal:"replies"`
}

func TestStructsThatCannotBeFilled(t *testing.T) {
	tests := map[string]any{
		"not a struct": 1,
		"no field with a tag": struct {
			A string `json:"a"`
		}{},
		"must be exported": struct {
			a string `heal:"a"`
		}{a: ""},
		"cannot be read from text": struct {
			A complex64 `heal:"a"`
		}{},
		`option "htm"`: struct {
			A string `heal:"a,htm"`
		}{},
		`option "decimal=,"`: struct {
			A string `heal:"a,decimal=,"`
		}{},
		`named "a" too`: struct {
			A string `heal:"a"`
			B string `heal:"a"`
		}{},
		"not a pointer to it": struct{ *credits }{},
		"holds itself":        loop{},
		`field "cinema": the struct wants a list of values, but the examples have one value`: struct {
			A []string `heal:"cinema"`
		}{},
		`field "hour": no example has a value for it (they have "cinema", "seats", "showings", "time")`: struct {
			Time  string   `heal:"hour"`
			Seats []string `heal:"seats"`
		}{},
	}
	for want, value := range tests {
		if _, err := ForSet(reflect.TypeOf(value), fieldsFor(programme())); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func FuzzTag(f *testing.F) {
	f.Add("date,layout=Jan 2, 2006,optional")
	f.Add("price,decimal=,,required")
	f.Fuzz(func(t *testing.T, tag string) {
		for _, member := range reflect.VisibleFields(reflect.TypeFor[struct {
			A time.Time
			B float64
		}]()) {
			owner := reflect.StructOf([]reflect.StructField{member, {Name: "Z", Type: member.Type}})
			if field, err := newField(owner, member, tag, nil); err == nil && field.name == "" {
				t.Errorf("%q gives a field with no name", tag)
			}
		}
	})
}

func TestStrictModeFailsRowsThatWereFoundByAFallback(t *testing.T) {
	found := programme()
	found["showings"] = robust.Value{Items: found["showings"].Items[:1], Status: robust.Fallback}
	if got := fillFrom[showing](t, "<p>", found, true); len(got) != 1 || !errors.Is(got[0].Err, ErrStrict) {
		t.Errorf("got %+v", got)
	}
}
