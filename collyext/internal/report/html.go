package report

import (
	"bytes"
	_ "embed"
	"html/template"
	"regexp"
	"time"
	"unicode"
)

var (
	//go:embed report.html
	pageSource string
	//go:embed report.css
	styles string
)

// Signature stands near the start of every page that [Report.HTML] writes.
const Signature = `<meta name="generator" content="collyheal explain">`

// HTML returns the report as one page that has no script and loads nothing.
func (r *Report) HTML() ([]byte, error) {
	page, err := template.New("report").Funcs(template.FuncMap{
		"styles":  func() template.CSS { return template.CSS(styles) },
		"percent": Percent,
		"pieces":  pieces,
		"when":    func(t time.Time) string { return t.UTC().Format("2 January 2006, 15:04 UTC") },
	}).Parse(pageSource)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	if err := page.Execute(&html, r); err != nil {
		return nil, err
	}
	// Escaping leaves these alone, yet they could turn the text around them, or steer a terminal.
	return bytes.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, html.Bytes()), nil
}

// A piece is part of an XPath. A faint one is the formula by which XPath 1.0 tests one class.
type piece struct {
	Text  string
	Faint bool
}

var classTest = regexp.MustCompile(`contains\(concat\(' ',normalize-space\(@class\),' '\),' ([^' ]+) '\)`)

func pieces(xpath string) (all []piece) {
	from := 0
	for _, at := range classTest.FindAllStringSubmatchIndex(xpath, -1) {
		all = append(all, piece{xpath[from:at[0]], false}, piece{xpath[at[0]:at[2]], true},
			piece{xpath[at[2]:at[3]], false}, piece{xpath[at[3]:at[1]], true})
		from = at[1]
	}
	return append(all, piece{xpath[from:], false})
}
