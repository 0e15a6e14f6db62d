package restore

import (
	"net/url"
	"strings"

	"github.com/collyheal/collyheal/robust/internal/layout"
	"github.com/collyheal/collyheal/robust/internal/schema"
)

// A location is the marks of a page's address. They are all 0 if that is not known.
type location struct {
	address, host schema.Mark
	// route is the address's pattern.
	route schema.Mark
}

func locationOf(address string) location {
	u, err := url.Parse(address)
	if address == "" || err != nil {
		return location{}
	}
	return location{
		address: schema.Fresh.Add(address).Mark(),
		host:    schema.Fresh.Add(strings.TrimPrefix(u.Hostname(), "www.")).Mark(),
		route:   layout.Route(u),
	}
}

// isOffRoute reports whether the address has another pattern than all of a design's.
// In the site's unchanged frame, its page is then of another kind.
func (l location) isOffRoute(d *design) bool {
	return l.address != 0 && d.Routes != nil && !d.Routes.Has(l.route)
}

// isOffSite reports whether it has another host.
func (l location) isOffSite(d *design) bool {
	return l.address != 0 && d.Routes != nil && !d.Routes.Has(l.host)
}
