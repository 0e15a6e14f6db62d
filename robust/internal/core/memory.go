package core

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/collyheal/collyheal/robust/internal/memory"
	"github.com/collyheal/collyheal/robust/internal/outline"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A Memory is what the pages of a crawl have shown about one set.
// It never changes, and goroutines may share it. The zero value remembers nothing.
type Memory struct {
	of   schema.Hash // the lineage of its set
	site memory.Site
}

// lineage is the same for a set and its repairs. It changes with the examples, and with a
// rollback, since what the revision that was taken back has read cannot be trusted.
func (s *Set) lineage() schema.Hash {
	sum := schema.Fresh.Add(s.file.Source)
	for _, r := range s.file.Rejected {
		sum = sum.Mix(schema.Hash(r.Variant))
	}
	for _, f := range s.file.Fields {
		if first := f.Variants[len(f.Variants)-1]; first.Revision == 1 {
			for _, mark := range first.Profile.Values {
				sum = sum.Add(f.Name).Mix(schema.Hash(mark))
			}
		}
	}
	return sum
}

// Merge returns what both remember, within the bounds of one memory. Of the memories of two different sets, it keeps the later.
func (m *Memory) Merge(later *Memory) *Memory {
	switch {
	case len(later.site.Visits) == 0:
		return m
	case m.of != later.of:
		return later
	}
	return &Memory{of: m.of, site: *m.site.Merge(&later.site)}
}

// WithMemory returns the set with m in the place of any other memory. The memory of another set counts as none.
func (s *Set) WithMemory(m *Memory) *Set {
	if m == nil || m.of != s.lineage() {
		m = &Memory{}
	}
	return &Set{file: s.file, learnt: s.learnt, informed: m.site.Inform(s.learnt), memory: m}
}

// Absorb returns a set that has just been learnt with what m shows written into its file.
func (s *Set) Absorb(m *Memory) *Set {
	settled := m.site.Settle(s.learnt)
	return New(settled.Fields, settled.Layouts)
}

// Remembered says in a few sentences what the set's memory knows of a field.
func (s *Set) Remembered(f *schema.Field) []string { return s.memory.site.Describe(f) }

const (
	memoryFormat = 2
	// maxMemoryBytes leaves a quarter of a megabyte for the record of a set's runs.
	maxMemoryBytes = 750_000
)

type memoryFile struct {
	Format int         `json:"format"`
	Of     schema.Hash `json:"of"`
	memory.Site
	// Earlier has the outlines of format 1, the latest first. It did not say which layouts they were of.
	Earlier []*outline.Part `json:"outlines,omitempty"`
}

// Bytes returns the memory as JSON of at most 750 KB. To fit, it leaves out visits, and then outlines.
func (m *Memory) Bytes() []byte {
	for site := &m.site; ; {
		data, err := json.Marshal(memoryFile{Format: memoryFormat, Of: m.of, Site: *site})
		switch outlines := len(site.Outlines); {
		case err != nil:
			panic(err) // every type in a memory can be encoded
		case len(data) <= maxMemoryBytes:
			return data
		case len(site.Visits) > memory.MaxVisits/4 || outlines == 0:
			site = site.WithoutOne()
		default:
			site = &memory.Site{Visits: site.Visits, Outlines: site.Outlines[:outlines-1]}
		}
	}
}

// ParseMemory reads what [Memory.Bytes] wrote. Its error matches [ErrNewerFormat] if a later release did.
func ParseMemory(data []byte) (*Memory, error) {
	if len(data) > maxMemoryBytes {
		return nil, errors.New("it is too large for a memory")
	}
	var f memoryFile
	err := json.Unmarshal(data, &f)
	if !slices.Contains(f.Visits, nil) {
		f.AdoptOutlines(f.Earlier)
	}
	switch {
	case f.Format > memoryFormat:
		return nil, fmt.Errorf("%w: its memory has format %d, and this one reads up to %d", ErrNewerFormat, f.Format, memoryFormat)
	case err != nil:
		return nil, err
	case f.Format < 1 || !f.Valid():
		return nil, errors.New("it is not a memory")
	}
	return &Memory{of: f.Of, site: f.Site}, nil
}
