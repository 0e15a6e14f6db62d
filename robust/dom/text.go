package dom

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text returns what a reader sees in n: the page's own characters, with white
// space collapsed and a space where a line break or block boundary stood.
// The content of scripts, styles and templates below n is left out.
func (t *Tree) Text(n Node) string {
	if text, ok := t.plainText(n); ok {
		return text
	}
	w := textWriter{text: make([]byte, 0, 64)}
	w.walk(t, n)
	return string(w.text)
}

// plainText spares most values a copy: they are one text node with nothing to collapse.
func (t *Tree) plainText(n Node) (text string, ok bool) {
	end := t.nodes[n].end
	for ; t.nodes[n].kind != Text; n++ {
		if n+1 == end {
			return "", true
		} else if t.nodes[n+1].end != end || t.Unseen(n+1) {
			return "", false
		}
	}
	text = strings.TrimSpace(t.data(n))
	for i := range len(text) {
		isDoubleSpace := text[i] == ' ' && text[i+1] == ' '
		if isDoubleSpace || text[i] < ' ' || text[i] >= utf8.RuneSelf {
			return "", false
		}
	}
	return text, true
}

// Texts holds [Tree.Text] for all nodes of a tree at once, in linear time and space.
type Texts struct {
	all   string
	spans [][2]int32
}

// Texts returns the text of every node.
func (t *Tree) Texts() *Texts {
	w := textWriter{spans: make([][2]int32, len(t.nodes)), text: make([]byte, 0, 8*len(t.nodes))}
	w.walk(t, Root)
	return &Texts{all: string(w.text), spans: w.spans}
}

// Of returns the text of n, or "" if n is [Tree.Unseen] or lies in such an element.
func (x *Texts) Of(n Node) string {
	from, to := x.spans[n][0], x.spans[n][1]
	if from < to && x.all[from] == ' ' {
		from++
	}
	return x.all[from:to]
}

// Unseen reports whether n is an element whose content is no text to a reader,
// such as a script.
func (t *Tree) Unseen(n Node) bool {
	switch t.Tag(n) {
	case "script", "style", "noscript", "iframe", "noembed", "noframes":
		return true
	case "template": // a browser shows a declarative shadow root
		_, shown := t.Attr(n, "shadowrootmode")
		return !shown
	}
	return false
}

// Block reports whether n is an element that browsers set apart from the text around it.
func (t *Tree) Block(n Node) bool {
	switch t.Tag(n) {
	case "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details",
		"dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3",
		"h4", "h5", "h6", "head", "header", "hgroup", "hr", "html", "legend", "li", "main", "menu", "nav",
		"ol", "option", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead",
		"title", "tr", "ul":
		return true
	}
	return false
}

// A textWriter holds a space back until a character follows it, so no text ends in one.
type textWriter struct {
	text  []byte
	space bool
	spans [][2]int32
}

func (w *textWriter) walk(t *Tree, n Node) {
	from := len(w.text)
	if t.nodes[n].kind == Text {
		w.write(t.data(n))
	} else {
		block := t.Block(n)
		w.space = w.space || block
		for c := range t.Children(n) {
			if !t.Unseen(c) {
				w.walk(t, c)
			}
		}
		w.space = w.space || block
	}
	if w.spans != nil {
		w.spans[n] = [2]int32{int32(from), int32(len(w.text))}
	}
}

func (w *textWriter) write(s string) {
	word := 0 // where the current one starts
	for i := 0; i < len(s); {
		r, size := rune(s[i]), 1
		if r > ' ' && r < utf8.RuneSelf {
			i++
			continue
		}
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
		}
		if unicode.IsSpace(r) {
			w.word(s[word:i])
			w.space = true
			word = i + size
		}
		i += size
	}
	w.word(s[word:])
}

func (w *textWriter) word(s string) {
	if s == "" {
		return
	}
	if w.space && len(w.text) > 0 {
		w.text = append(w.text, ' ')
	}
	w.text = append(w.text, s...)
	w.space = false
}
