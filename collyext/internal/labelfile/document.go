package labelfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/net/html/charset"
)

// maxNodes bounds the parsed document, whose nodes take some 200 bytes each.
const maxNodes = 500_000

var (
	slashComment = regexp.MustCompile(`(?m)^\s*//`)
	// The parser reads YAML 1.2, but refuses a file that says so.
	directive = regexp.MustCompile(`(?m)^(%YAML[ \t]+1\.)2\b`)
)

// document decodes and parses a file.
func (r *reader) document(file []byte) (*yaml.Node, error) {
	if !utf8.Valid(file) {
		encoding, name, certain := charset.DetermineEncoding(file, "")
		var err error
		if file, err = encoding.NewDecoder().Bytes(file); err != nil {
			return nil, fmt.Errorf("decoding %s: %w", name, err)
		}
		if !certain {
			r.warn("the file is not valid UTF-8 and is read as " + name + "; if a label is not found, save it as UTF-8")
		}
	}
	file = bytes.TrimPrefix(file, []byte("\ufeff"))
	if mostNodes(file) > maxNodes {
		return nil, fmt.Errorf("the file holds more than %d keys and labels", maxNodes)
	}
	// The YAML parser would read most JSON, but refuses surrogate pairs and some raw characters.
	if json.Valid(file) {
		j := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(file)), file: file, line: 1}
		j.UseNumber()
		return j.node()
	}
	file = bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")) // or the parser misplaces comments
	return r.parseYAML(directive.ReplaceAll(file, []byte("${1}1")))
}

// mostNodes bounds the number of nodes without parsing: each key and each value needs one of these marks.
func mostNodes(file []byte) (n int) {
	for _, mark := range []string{",", ":", "- ", "-\n", "-\r", "?", "[", "{"} {
		n += bytes.Count(file, []byte(mark))
	}
	return n
}

func (r *reader) parseYAML(file []byte) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(file))
	for {
		var doc yaml.Node
		err := decoder.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err, string(file))
		case isNull(doc.Content[0]): // an empty document, as after a closing "---"
		case root != nil:
			return nil, at(&doc, "a second document begins; put all examples in one list")
		default:
			root, r.source = doc.Content[0], &doc
		}
	}
}

// syntaxError adds the likely cause, which the parser's own words seldom give away.
func syntaxError(err error, file string) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case strings.HasPrefix(file, "```"):
		text += "; take out the ``` lines around it"
	case strings.Contains(file, ":\u00a0") || strings.Contains(file, "\n\u00a0"):
		text += "; there are no-break spaces in place of plain ones"
	case slashComment.MatchString(file):
		text += "; a comment starts with #, not //"
	case strings.Contains(text, "mapping values are not allowed"):
		text += `; check the indentation, and quote a text that has ": " in it`
	case strings.Contains(text, "cannot start any token"), strings.Contains(text, "tab character"):
		text += "; indent with spaces, and quote a text that starts with @, % or `"
	case strings.Contains(text, "unknown anchor"):
		text += "; quote a text that starts with *"
	}
	return errors.New("not valid YAML or JSON: " + text)
}

// A jsonReader gives valid JSON the nodes that YAML would.
type jsonReader struct {
	*json.Decoder
	file   []byte
	offset int64
	line   int
}

func (j *jsonReader) node() (*yaml.Node, error) {
	token, err := j.Token()
	if err != nil {
		return nil, err
	}
	j.line += bytes.Count(j.file[j.offset:j.InputOffset()], []byte("\n"))
	j.offset = j.InputOffset()
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: j.line}
	switch token {
	case nil:
		n.Tag = "!!null"
		return n, nil
	case json.Delim('{'):
		n.Kind = yaml.MappingNode
	case json.Delim('['):
		n.Kind = yaml.SequenceNode
	default:
		n.Value = fmt.Sprint(token)
		return n, nil
	}
	for j.More() {
		child, err := j.node()
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, child)
	}
	_, err = j.Token()
	return n, err
}
