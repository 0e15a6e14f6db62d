package fill

import (
	"errors"
	"reflect"
	"regexp"
	"strings"
)

// An answers says which texts mean yes and no. A text that it does not know is neither: "not in stock" has "in stock" in it.
type answers struct {
	yes, no *regexp.Regexp // nil unless the tag has them
	// byPresence says that any text is a yes, and the field's absence a no.
	byPresence bool
}

// The usual words: JSON's, those of English, and schema.org's for an offer that can or cannot be bought now.
var (
	usualYes = anyOf("true|yes|1|in stock|available|InStock|LimitedAvailability|OnlineOnly|InStoreOnly")
	usualNo  = anyOf("false|no|0|out of stock|sold out|unavailable|not available|OutOfStock|SoldOut|Discontinued")
	// schemaOrg may stand before a word.
	schemaOrg = regexp.MustCompile(`^https?://schema\.org/`)
)

// anyOf takes whole texts between bars, in which a star stands for any characters. Case and a final full stop do not matter.
func anyOf(texts string) *regexp.Regexp {
	var patterns []string
	for text := range strings.SplitSeq(texts, "|") {
		patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(text)), `\*`, ".*"))
	}
	return regexp.MustCompile(`(?i)^(?:` + strings.ToValidUTF8(strings.Join(patterns, "|"), "?") + `)[.!]?$`)
}

func parseBool(f *field, dst reflect.Value, s source) error {
	a := f.answers
	if a.byPresence {
		dst.SetBool(true)
		return nil
	}
	has := func(words *regexp.Regexp, text string) bool { return words != nil && words.MatchString(text) }
	isYes, isNo := has(a.yes, s.text), has(a.no, s.text)
	if !isYes && !isNo {
		word := schemaOrg.ReplaceAllString(s.text, "")
		isYes, isNo = has(usualYes, word), has(usualNo, word)
	}
	switch {
	case isYes && isNo:
		return errors.New(`it fits both "true=" and "false=" in the field's tag`)
	case !isYes && !isNo:
		return errors.New(`it is neither yes nor no: add it to the field's tag, as in "true=Ships today|Few left" or "false=Back in *"`)
	}
	dst.SetBool(isYes)
	return nil
}
