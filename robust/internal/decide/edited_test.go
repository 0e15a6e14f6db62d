package decide_test

import (
	"encoding/json"
	"testing"

	"github.com/collyheal/collyheal/robust"
)

// withOnlyWrapper returns a set in which a user has replaced all the wrappers with one XPath.
func withOnlyWrapper(t *testing.T, set *robust.Set, xpath string) *robust.Set {
	t.Helper()
	var file map[string]any
	if err := json.Unmarshal(set.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	field := file["fields"].([]any)[0].(map[string]any)
	field["layouts"].([]any)[0].(map[string]any)["wrappers"] = []any{map[string]string{"xpath": xpath}}
	data, err := json.Marshal(file)
	if err != nil {
		t.Fatal(err)
	}
	edited, err := robust.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return edited
}

func TestALabelledFieldWhoseOnlyWrapperWasWrittenByHand(t *testing.T) {
	table := func(rows ...string) string {
		return trip("Oban to Mull", "<table>"+each(`<tr><th>%s</th><td>%s</td></tr>`, rows...)+"</table>")
	}
	learnt := learn(t, []example{
		{table("Vessel|Heron", "Captain|Ann Reid", "Pier|North"), text("Ann Reid")},
		{table("Vessel|Tern", "Captain|Iain Munro", "Pier|South"), text("Iain Munro")},
	})
	set := withOnlyWrapper(t, learnt, `//th[.='Captain']/following-sibling::td`)
	expect(t, extract(t, set, table("Vessel|Skua", "Captain|Mary Bell", "Pier|East"), 0), "Mary Bell")
	expect(t, extract(t, set, table("Vessel|Skua", "Pier|East"), 0), "<absent>")
}
