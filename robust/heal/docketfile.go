package heal

import (
	"errors"
	"slices"

	"github.com/collyheal/collyheal/robust"
)

// underReview is the part that holds the docket, as JSON under gzip. It is safe to delete.
const underReview Part = "review"

const docketFormat = 1

var storedDocket = Document[docket]{Part: underReview, Title: "the file of questions", Format: docketFormat, Decode: decodeDocket, Encode: docket.encode}

// of returns what of the docket holds for a set.
func (d docket) of(set *robust.Set, read reader) docket {
	if d.source != set.Source() {
		return docket{source: set.Source()}
	}
	d.review(set, read)
	return d
}

type docketFile struct {
	Format  int          `json:"format"`
	Source  string       `json:"source,omitempty"`
	Entries []entryFile  `json:"entries"`
	Pages   []sampleFile `json:"pages"`
}

type entryFile struct {
	entry
	// Pages has the numbers of its own.
	Pages []int `json:"pages"`
}

func (d docket) encode() ([]byte, error) {
	if len(d.entries) == 0 {
		return nil, nil
	}
	file, pages := docketFile{Format: docketFormat, Source: d.source}, d.pages()
	for _, s := range pages {
		file.Pages = append(file.Pages, s.file())
	}
	for _, e := range d.entries {
		f := entryFile{entry: e}
		for _, s := range e.pages {
			f.Pages = append(f.Pages, slices.IndexFunc(pages, s.isCopyOf))
		}
		file.Entries = append(file.Entries, f)
	}
	return zipped(file)
}

func decodeDocket(doc []byte) (docket, int, error) {
	file, err := unzipped[docketFile](doc)
	if err != nil {
		return docket{}, file.Format, err
	}
	pages, err := decodeSamples(file.Pages)
	if err != nil {
		return docket{}, file.Format, err
	}
	d := docket{source: file.Source}
	for _, f := range file.Entries {
		for _, number := range f.Pages {
			if number < 0 || number >= len(pages) || f.Field != nil && len(f.Field) == 0 {
				return docket{}, file.Format, errors.New("an entry lacks its field or its page")
			}
			f.pages = append(f.pages, pages[number])
		}
		d.entries = append(d.entries, f.entry)
	}
	return d, file.Format, nil
}
