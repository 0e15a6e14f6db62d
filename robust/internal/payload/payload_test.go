package payload

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestFlight(t *testing.T) {
	for name, c := range map[string]struct{ stream, want string }{
		"escapes":                 {`1:{"$k":"$$9","a":"$undefined","b":"$D2031-02-03T04:05:06.000Z","c":"$n12","d":"$-0","e":"$NaN","f":"9$"}`, `1:{"$k":"$9","a":null,"b":"2031-02-03T04:05:06.000Z","c":12,"d":0,"e":null,"f":"9$"}`},
		"a text row has a length": {"2:T8,$1 {\"é\n" + `1:["$2"]`, `1:["$1 {\"é\n"]`},
		"so have bytes":           {"2:o3,\n:\"" + `1:["$2",3]`, `1:[null,3]`},
		"a row that is cut off":   {"1:[\"$2\"]\n2:Tff,half", `1:[null]`},
		"modules and hints":       {"3:I[7,[],\"x\"]\n:HL[\"/a.css\"]\n" + `1:["$","$L3",null,{}]`, `1:["$",null,null,{}]`},
		"a later row":             {"1:{\"a\":\"$1f\",\"b\":\"$@1f\"}\n1f:[\"$$2\"]", "1:{\"a\":[\"$2\"],\"b\":[\"$2\"]}\n1f:[\"$2\"]"},
		"into an element":         {`1:[["$","p",null,{"a":[5,6]}],"$1:0:props:a:1"]`, `1:[["$","p",null,{"a":[5,6]}],6]`},
		"through a reference":     {"1:{\"a\":\"$2\",\"b\":\"$1:a:c\"}\n2:{\"c\":7}", "1:{\"a\":{\"c\":7},\"b\":7}\n2:{\"c\":7}"},
		"the page's order":        {"2:[2]\n1:[1]\n" + `0:["$L1","$L2"]`, "0:[null,null]\n1:[1]\n2:[2]"},
		"the end of a long list":  {"0:[\"$L1\"]\n" + `1:["$","li","k",{}]`, `0:[["$","li","k",{}]]` + "\n" + `1:["$","li","k",{}]`},
		"a circle":                {`1:{"self":"$1","far":"$9:x"}`, `1:{"self":null,"far":null}`},
		"a set and a map":         {"1:[\"$W2\",\"$Q2\"]\n2:[[\"k\",4]]", "1:[[[\"k\",4]],{\"k\":4}]\n2:[[\"k\",4]]"},
	} {
		if got := strings.TrimSuffix(Flight(c.stream), "\n"); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestDevalue(t *testing.T) {
	for source, want := range map[string]string{
		`[["Reactive",1],{"a":2,"b":-1,"c":-6},["Ref",3],"x"]`:                                                     `{"a":"x","b":null,"c":0}`,
		`[[1,2,3,4],["EmptyRef",5],["EmptyRef",6],["EmptyShallowRef",7],["EmptyRef",8],"null","\"\"","0","false"]`: `[null,null,0,false]`,
		`[["Set",1,2],"a","b"]`:   `["a","b"]`,
		`[["Map",1,2,2,1],"a",5]`: `{"a":5,"5":"a"}`,
		`[["null","k",1],true]`:   `{"k":true}`,
		`[[1,2,3],["Date","2031-02-03"],["BigInt","12"],["Uint8Array","AA=="]]`: `["2031-02-03",12,null]`,
		`[[-7,90,4,1,80,1],"a"]`: `["a","a"]`,
		`[{"self":0,"far":9}]`:   `{"self":null,"far":null}`,
	} {
		if got := Devalue(source); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestItemsThatAllReferToEachOtherAreAllThere(t *testing.T) {
	const items = 12
	var numbers []string
	for i := range items {
		numbers = append(numbers, fmt.Sprint(1+3*i))
	}
	list := "[" + strings.Join(numbers, ",") + "]"
	entries := []string{list}
	for i := range items {
		entries = append(entries, fmt.Sprintf(`{"related":%d,"price":%d}`, 2+3*i, 3+3*i), list, fmt.Sprint(100+i))
	}
	source := "[" + strings.Join(entries, ",") + "]"
	var got []struct{ Price int }
	if err := json.Unmarshal([]byte(Devalue(source)), &got); err != nil || len(got) != items || got[items-1].Price != 100+items-1 {
		t.Errorf("got %v, %v", got, err)
	}
}

func randomValue(r *rand.Rand, depth int) any {
	switch kind := r.IntN(5); {
	case kind == 0 && depth < 4:
		return []any{randomValue(r, depth+1), randomValue(r, depth+1)}
	case kind == 1 && depth < 4:
		return map[string]any{"$a": randomValue(r, depth+1), "b": randomValue(r, depth+1)}
	case kind == 2:
		return float64(r.IntN(9))
	}
	return []string{"", "$", "$5", "$undefined", "a\"\n:é", "T1,"}[r.IntN(6)]
}

// Each value is written in the obvious way, with every part in an entry or a row of its own, and must come back.
func TestWhatIsEncodedComesBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		whole := randomValue(r, 0)
		var entries []any
		var rows []string
		var encode func(v any) int
		encode = func(v any) int {
			number := len(entries)
			entries, rows = append(entries, v), append(rows, "")
			row := v
			switch v := v.(type) {
			case []any:
				a, b := encode(v[0]), encode(v[1])
				entries[number], row = []int{a, b}, []string{fmt.Sprintf("$%x", a), fmt.Sprintf("$%x", b)}
			case map[string]any:
				a, b := encode(v["$a"]), encode(v["b"])
				entries[number], row = map[string]int{"$a": a, "b": b}, map[string]string{"$a": fmt.Sprintf("$%x", a), "b": fmt.Sprintf("$%x", b)}
			case string:
				if number > 0 {
					rows[number] = fmt.Sprintf("%x:T%x,%s", number, len(v), v)
					return number
				}
				if strings.HasPrefix(v, "$") {
					row = "$" + v
				}
			}
			text, _ := json.Marshal(row)
			rows[number] = fmt.Sprintf("%x:%s\n", number, text)
			return number
		}
		encode(whole)
		flattened, _ := json.Marshal(entries)
		first, _, _ := strings.Cut(strings.TrimPrefix(Flight(strings.Join(rows, "")), "0:"), "\n")
		for _, decoded := range []string{Devalue(string(flattened)), first} {
			var got any
			if err := json.Unmarshal([]byte(decoded), &got); err != nil || !reflect.DeepEqual(got, whole) {
				t.Fatalf("%v came back as %s: %v", whole, decoded, err)
			}
		}
	}
}

func isBounded(source, decoded string) bool { return len(decoded) <= 200*len(source)+200_000 }

func FuzzFlight(f *testing.F) {
	var bomb strings.Builder
	for i := range 30 {
		fmt.Fprintf(&bomb, "%x:[\"$%[2]x\",\"$%[2]x\",\"$%[2]x\"]\n", i, i+1)
	}
	f.Add(bomb.String())
	f.Add("2:T2,ab1:[\"$\",\"p\",null,{\"a\":\"$Q3\",\"b\":\"$1:props:b:c\"}]\n3:[[1,\"$Q3\"]]\n")
	f.Fuzz(func(t *testing.T, stream string) {
		if decoded := Flight(stream); !isBounded(stream, decoded) {
			t.Errorf("%d bytes became %d", len(stream), len(decoded))
		}
	})
}

func FuzzDevalue(f *testing.F) {
	var bomb strings.Builder
	for i := range 30 {
		fmt.Fprintf(&bomb, "[%d,%[1]d,%[1]d],", i+1)
	}
	f.Add("[" + bomb.String() + `"x"]`)
	f.Add(`[["Map",1,2],"k",["null","a",3],["Set",0,-2]]`)
	f.Fuzz(func(t *testing.T, source string) {
		decoded := Devalue(source)
		if !isBounded(source, decoded) || json.Valid([]byte(source)) && !json.Valid([]byte(decoded)) {
			t.Errorf("%s became %.200s", source, decoded)
		}
	})
}
