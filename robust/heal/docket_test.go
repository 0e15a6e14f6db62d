package heal

import (
	"os"
	"slices"
	"testing"
)

func TestGoldenDocket(t *testing.T) {
	golden, err := os.ReadFile("testdata/review-1.json")
	if err != nil {
		t.Fatal(err)
	}
	d, err := storedDocket.decode(gzipped(golden))
	for range 2 { // it must also outlast being saved
		if err != nil || len(d.entries) != 3 {
			t.Fatalf("%d entries: %v", len(d.entries), err)
		}
		open, answered, repair := d.entries[0], d.entries[1], d.entries[2]
		if !slices.Equal(open.Field, []string{"shelf"}) || !open.isOpen() || open.Past["shelf"][0].Texts[0] != "BY-4113" || open.pages[0].page().Tree.Text(0) != "Knots CX-4126" {
			t.Errorf("the open question is %+v", open)
		}
		if answered.Answer != 3 || len(answered.Misses) != 1 || repair.isQuestion() || repair.Revision != 2 || len(d.pages()) != 1 {
			t.Errorf("the others are %+v and %+v", answered, repair)
		}
		doc, _ := d.encode()
		d, err = storedDocket.decode(doc)
	}
}

func FuzzDecodeDocket(f *testing.F) {
	golden, _ := os.ReadFile("testdata/review-1.json")
	f.Add(golden)
	f.Fuzz(func(t *testing.T, text []byte) {
		d, _ := storedDocket.decode(gzipped(text))
		doc, err := d.encode()
		if _, again := storedDocket.decode(doc); err != nil || again != nil {
			t.Errorf("it cannot be saved and read again: %v, %v", err, again)
		}
	})
}
