// Package unstable is not for users. It has what package collyext needs of the insides of package robust,
// which Go lets it reach in no other way. Any release may change it.
package unstable

import "github.com/collyheal/collyheal/robust/internal/secret"

// CleanURL returns an address as it is stored and logged: without its login, and without the values of
// parameters that seem to be keys or tokens. What it takes for a key may widen in later releases.
func CleanURL(address string) string { return secret.Clean(address) }

// WithoutLogin returns an address without its user and password, so that links resolved against it have none.
// Unlike [CleanURL], it still leads to its page.
func WithoutLogin(address string) string { return secret.WithoutLogin(address) }
