package layout

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/schema"
)

// Route marks the pattern of an address: its depth and its first folder, without digits.
func Route(u *url.URL) schema.Mark {
	steps, folder := strings.Split(strings.Trim(u.Path, "/"), "/"), ""
	if len(steps) > 1 {
		folder = strings.Trim(steps[0], "0123456789")
	}
	return schema.Fresh.Add(folder).Add(strconv.Itoa(len(steps))).Mark()
}

// IsOffRoute reports whether an address has another pattern than all those at which the site has been read.
func (s *Site) IsOffRoute(address string) bool {
	var known []string
	for _, l := range s.Layouts {
		known = append(known, l.URLs...)
	}
	for _, h := range s.Histories {
		known = slices.AppendSeq(known, maps.Keys(h.Values))
	}
	own, err := url.Parse(address)
	if address == "" || err != nil || known == nil {
		return false
	}
	return !slices.ContainsFunc(known, func(address string) bool {
		other, err := url.Parse(address)
		return err == nil && Route(other) == Route(own)
	})
}
