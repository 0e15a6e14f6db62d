package heal

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/dom"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// gatheredPages is the part that holds the pool, as JSON under gzip. It is safe to delete.
const gatheredPages Part = "gathered"

const poolFormat = 2

var storedPool = Document[pool]{Part: gatheredPages, Title: "the file of gathered pages", Format: poolFormat, Decode: decodePool, Encode: pool.encode}

type poolFile struct {
	Format  int          `json:"format"`
	Source  string       `json:"source,omitempty"`
	Refetch fetchClaim   `json:"refetch,omitzero"`
	Pages   []sampleFile `json:"pages,omitempty"`
}

type sampleFile struct {
	URL    string     `json:"url,omitempty"`
	Time   time.Time  `json:"time"`
	Origin origin     `json:"origin"`
	Labels labelsFile `json:"labels,omitempty"`
	Closed bool       `json:"closed"`
	Posted bool       `json:"posted,omitempty"`
	Nodes  []node     `json:"nodes"`

	// Format 1 had none of these.
	Item     identity     `json:"item"`
	Lost     []string     `json:"lost"`
	Revision int          `json:"revision"`
	Names    schema.Marks `json:"names"`
	Refused  bool         `json:"refused,omitempty"`
	Telling  bool         `json:"telling,omitempty"`
}

type labelsFile map[string]labelFile

type labelFile struct {
	Text    string       `json:"text,omitempty"`
	Items   []string     `json:"items,omitempty"`
	Rows    []labelsFile `json:"rows,omitempty"`
	Partial bool         `json:"partial,omitempty"`
	Nodes   []dom.Node   `json:"nodes,omitempty"`
}

// encode gives the same bytes for the same pool, and none for an empty one.
func (p pool) encode() ([]byte, error) {
	if len(p.samples) == 0 && p.claim.Count == 0 {
		return nil, nil
	}
	file := poolFile{Format: poolFormat, Source: p.source, Refetch: p.claim}
	for _, s := range p.samples {
		file.Pages = append(file.Pages, s.file())
	}
	return zipped(file)
}

func (s sample) file() sampleFile {
	return sampleFile{
		URL: s.url, Time: s.time, Origin: s.origin, Labels: encodeLabels(s.labels), Closed: s.closed, Posted: s.posted, Nodes: s.nodes,
		Item: s.identity, Lost: s.lost, Revision: s.revision, Names: s.names, Refused: s.refused, Telling: s.telling,
	}
}

func zipped[F poolFile | docketFile](file F) ([]byte, error) {
	var doc bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&doc, gzip.BestSpeed) // the level is valid
	out := json.NewEncoder(zip)
	out.SetEscapeHTML(false)
	err := errors.Join(out.Encode(file), zip.Close())
	return doc.Bytes(), err
}

func unzipped[F poolFile | docketFile](doc []byte) (file F, err error) {
	zip, err := gzip.NewReader(bytes.NewReader(doc))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(zip, maxDocumentBytes)).Decode(&file)
	}
	return file, err
}

func encodeLabels(labels robust.Labels) labelsFile {
	file := labelsFile{}
	for field, l := range labels {
		f := labelFile{Text: l.Text, Items: l.Items, Partial: l.Partial, Nodes: l.Nodes}
		for _, row := range l.Rows {
			f.Rows = append(f.Rows, encodeLabels(row))
		}
		file[field] = f
	}
	return file
}

func decodePool(doc []byte) (pool, int, error) {
	file, err := unzipped[poolFile](doc)
	if err != nil {
		return pool{}, file.Format, err
	}
	samples, err := decodeSamples(file.Pages)
	for i := 0; i < len(samples) && file.Format == 1; i++ {
		samples[i].upgrade()
	}
	return pool{source: file.Source, samples: samples, claim: file.Refetch}, file.Format, err
}

func decodeSamples(files []sampleFile) (samples []sample, err error) {
	for _, f := range files {
		labels, ok := f.Labels.decode(len(f.Nodes))
		if !ok || !wellFormed(f.Nodes) {
			return nil, errors.New("a page or its labels are malformed")
		}
		samples = append(samples, sample{
			url: f.URL, time: f.Time, origin: f.Origin, labels: labels, nodes: f.Nodes, closed: f.Closed, posted: f.Posted,
			identity: f.Item, lost: f.Lost, revision: f.Revision, names: f.Names, refused: f.Refused, telling: f.Telling,
		})
	}
	return samples, nil
}

// upgrade is for a sample of format 1, which had a label for each of its lost fields.
func (s *sample) upgrade() {
	s.identity, s.names = identify(s.page().Tree, s.labels), s.readNames()
	s.lost, s.telling = slices.Sorted(maps.Keys(s.labels)), true
	switch s.origin {
	case "agreed":
		s.origin = byCrawling
	case "recalled":
		s.origin = byFetching
	}
}

// decode reports false if a label points past the last node.
func (file labelsFile) decode(last int) (robust.Labels, bool) {
	labels := robust.Labels{}
	for field, f := range file {
		l := robust.Label{Text: f.Text, Items: f.Items, Partial: f.Partial, Nodes: f.Nodes}
		for _, n := range f.Nodes {
			if n < dom.Root || int(n) > last {
				return nil, false
			}
		}
		for _, rowFile := range f.Rows {
			row, ok := rowFile.decode(last)
			if !ok {
				return nil, false
			}
			l.Rows = append(l.Rows, row)
		}
		labels[field] = l
	}
	return labels, true
}

// maxDepth is above any depth that the HTML parser allows.
const maxDepth = 1024

// wellFormed reports whether the nodes are a tree in document order: each lies in an open element.
func wellFormed(nodes []node) bool {
	open := []dom.Node{dom.Root}
	next := dom.Root
	for _, n := range nodes {
		for len(open) > 0 && open[len(open)-1] != n.Parent {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || len(open) > maxDepth {
			return false
		}
		next++
		if n.Tag != "" {
			open = append(open, next)
		}
	}
	return true
}
