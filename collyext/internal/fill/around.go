package fill

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file reads the text around a numeral, which may hold its sign or its magnitude. No list has every
// language's words for those. So whatever might be one is a doubt: the number is read only if a label had it too.

var (
	magnitudeWords = `k|bn|mn|mio|mrd|mld|mln|mlrd|mill|mil|md|tsd|tys|tis|cr|lacs?|jt|rb|tkr|mkr|mnkr|[kmt](?:eur|usd|sek|nok|dkk|chf)|` +
		`thousands?|hundreds?|dozens?|tausend|tusen|tusind|tuhat\pL*|duizend|ezer|mille|mila|tysi\pL+|tisíc\pL*|[mb]il+[ijyh]?[oóõaá][neãr]\pL*|(?:[mb]|tr)il[jy][oa]\pL+|[mb]illi[oóa]\pL*|trill?i\pL+|lakhs?|crores?|` +
		`juta|ribu|triệu|tỷ|nghìn|ngàn|тыс\pL*|тис\pL*|млн|млрд|трлн|мил+и[оа]\pL+|мільй\pL+|χιλ\pL*|εκατ\pL*|δισ\pL*|ملايين|मिलियन|बिलियन|ألف|آلاف|مليون|مليار|هزار|میلیون|אלף|מיליון|लाख|करोड़|हज़ार|हजार`
	magnitudeAfter  = regexp.MustCompile(`^(?:[ +(-]|\p{Sc}){0,3}(?:[万萬億亿兆千百만억천조]|พัน|หมื่น|แสน|ล้าน|(?:[MB]|(?i:` + magnitudeWords + `))(?:$|[^\pL]))`)
	magnitudeBefore = regexp.MustCompile(`(?:^|[^\pL])(?:[kKMT]\p{Sc}|(?i:mio|mrd|mln|tsd|[kmt](?:eur|usd|chf|sek|nok|dkk))\.? ?\p{Sc}?) ?$`)
	// A bare "m" is metres, unless the number is money or counts something.
	moneyMagnitude = regexp.MustCompile(`^ ?(?i:[mbtl]|mm|tn|trn)(?:$|[^\pL])`)
	countMagnitude = regexp.MustCompile(`^[mb](?:\+| \pL{4})|^ ?[mbtT] ?\p{Sc}`)

	// A minus that starts the text is the number's, whatever short unit stands between them.
	leadingMinus = regexp.MustCompile(`^\s*(?:-[^\s-]{1,4}|\(-\) ?\S{0,4}) ?$`)

	firstWord = regexp.MustCompile(`^ ?([\pL\pM]+)`)
	lastWord  = regexp.MustCompile(`([\pL\pM]+) ?$`)
	// A unit may be a currency: a symbol with its country, or a word.
	unitBefore = regexp.MustCompile(`(?:(?:\b\p{Lu}{2,3} |\b\p{Lu}\pL{0,2})?\p{Sc}|\pL[\pL\pM.]*/?) ?$`)
	unitAfter  = regexp.MustCompile(`^ ?(?:\p{Lu}{0,2}\p{Sc}(?: ?\p{Lu}{2,3}\b)?|%|\pL[\pL\pM.]*)`)
)

// withoutMoney takes a currency off the end of the text before a numeral.
func withoutMoney(before string) (rest string, had bool) {
	if unit := unitBefore.FindString(before); isMoney(unit) {
		return strings.TrimSuffix(before, unit), true
	}
	return before, false
}

func isAbbreviated(before, after string) bool {
	_, money := withoutMoney(strings.TrimRight(before, "-("))
	byLetter := countMagnitude.MatchString(after) || money && moneyMagnitude.MatchString(after)
	return byLetter || magnitudeAfter.MatchString(after) || magnitudeBefore.MatchString(before)
}

// harmless are words that often follow a number, and never scale it.
var harmless = strings.Fields("each ea per only net incl including excl excluding inkl ttc ht vat pcs stk left sold shipped")

// oddWords returns the starts of the words that touch a numeral, but for those that are known not to scale it.
func oddWords(before, after string) []string {
	_, isPrice := withoutMoney(before)
	words := []string{oddWord(firstWord.FindStringSubmatch(after))}
	if word := oddWord(lastWord.FindStringSubmatch(before)); word != "" && !isPrice {
		words = append(words, word+"…")
	}
	if isMoney(unitAfter.FindString(after)) {
		words[0] = ""
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func oddWord(found []string) string {
	const stem = 4
	if found == nil || isMoney(found[1]) || slices.Contains(harmless, strings.ToLower(found[1])) {
		return ""
	}
	word := []rune(strings.TrimSuffix(strings.ToLower(found[1]), "s")) // "1 day" beside "3 days"
	if len(word) == 0 {
		return found[1]
	}
	return string(word[:min(len(word), stem)])
}

// signOf reads a minus on either side of a numeral or of its currency, and an accountant's brackets.
func signOf(before, after string) (negative bool, doubts []string) {
	lead, money := withoutMoney(before)
	tail := after
	if unit := unitAfter.FindString(after); isMoney(unit) || strings.HasSuffix(unit, "%") {
		tail, money = after[len(unit):], money || isMoney(unit)
	}
	trimmed := strings.TrimRight(lead, " ")
	ahead, dashed := strings.CutSuffix(trimmed, "-")
	ahead, bracketed := strings.CutSuffix(ahead, "(")
	outer, moneyAhead := withoutMoney(ahead)
	last, _ := utf8.DecodeLastRuneInString(ahead)
	startsAmount := bracketed || moneyAhead || strings.TrimSpace(ahead) == "" // "(-5", "CHF-5", "-5"
	startsWord := trimmed == lead && strings.ContainsRune(" :=", last)        // "Change: -5"
	isAmount := money || moneyAhead || isMoney(strings.TrimLeft(tail, " )"))
	switch {
	case dashed && (startsAmount || startsWord):
		return true, nil
	case dashed:
		return false, []string{"-"} // "HW-104", "Price - 5"
	case leadingMinus.MatchString(before):
		return true, nil
	case strings.ContainsAny(before+after, "△▲▽▼↓↘⬇🔻"):
		return false, []string{"▼"}
	case strings.HasPrefix(after, "-") && (after == "-" || isMoney(after[1:])), money && tail == "-":
		return true, nil
	case strings.TrimSpace(tail) == "-":
		return false, []string{"-"}
	case !bracketed || !strings.HasPrefix(strings.TrimLeft(tail, " "), ")"):
		if strings.HasPrefix(before, "(") && strings.HasSuffix(after, ")") { // around a unit that we do not know
			return false, []string{"()"}
		}
		return false, nil
	case isAmount && !strings.ContainsFunc(outer, unicode.IsLetter):
		return true, nil
	}
	return false, []string{"()"} // "(12)" is as often a count
}
