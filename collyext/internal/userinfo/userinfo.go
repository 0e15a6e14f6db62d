// Package userinfo keeps credentials out of the addresses that are stored and printed.
package userinfo

import "net/url"

// Strip returns the address without its user and password. What is no URL is returned as it is.
func Strip(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.User == nil {
		return address
	}
	u.User = nil
	return u.String()
}
