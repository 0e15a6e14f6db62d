package read

import "strings"

// Numbered reports whether a name ends in a number that may be an item's own, as "post-213" does.
func Numbered(name string) bool {
	stem := len(name)
	for stem > 0 && '0' <= name[stem-1] && name[stem-1] <= '9' {
		stem--
	}
	digits := len(name) - stem
	return digits >= 3 || digits > 0 && stem == 0 || digits == 2 && name[stem-1] == '-'
}

// Stem returns the lasting start of a name with a generated end, such as "Price_amount__" of
// "Price_amount__x7Gq2", or "" if it has no such end.
func Stem(name string) string {
	const shortest = 5
	cut, digits, capitals := len(name), false, false
	for ; cut > 0 && name[cut-1] != '_' && name[cut-1] != '-'; cut-- {
		digits = digits || '0' <= name[cut-1] && name[cut-1] <= '9'
		capitals = capitals || cut < len(name) && 'A' <= name[cut] && name[cut] <= 'Z'
	}
	if size := len(name) - cut; cut < shortest || !digits && (!capitals || size < 5 || size > 8) {
		return ""
	}
	if digit := strings.IndexAny(name[:cut], "0123456789"); digit >= 0 {
		cut = strings.LastIndexAny(name[:digit], "_-") + 1
	}
	if cut < shortest {
		return ""
	}
	return name[:cut]
}
