package read

import "strings"

const numerals = "0123456789"

// Numbered reports whether a name ends in a number that may be an item's own, as "post-213" does.
func Numbered(name string) bool {
	stem := strings.TrimRight(name, numerals)
	switch len(name) - len(stem) {
	case 0:
		return false
	case 1:
		return stem == ""
	case 2:
		return stem == "" || strings.HasSuffix(stem, "-")
	}
	return true
}

// Stem returns the lasting start of a name with a generated end, such as "Price_amount__" of
// "Price_amount__x7Gq2", or "" if it has no such end.
func Stem(name string) string {
	const shortest = 5
	cut := strings.LastIndexAny(name, "_-") + 1
	if cut < shortest {
		return ""
	}
	end := name[cut:]
	isMixedCase := len(end) >= 5 && len(end) <= 8 && strings.ContainsFunc(end[1:], isCapital)
	if !isMixedCase && !strings.ContainsAny(end, numerals) {
		return ""
	}
	if digit := strings.IndexAny(name[:cut], numerals); digit >= 0 {
		cut = strings.LastIndexAny(name[:digit], "_-") + 1
	}
	if cut < shortest {
		return ""
	}
	return name[:cut]
}

func isCapital(r rune) bool { return 'A' <= r && r <= 'Z' }
