package heal

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A sample never holds headers, so no cookie or authorization comes that way. This file takes out
// what pages and their addresses carry themselves. It goes by names and looks, and cannot know a
// secret that a page shows as ordinary text.

var (
	userinfo = regexp.MustCompile(`//[^/\\?#\s"'<>]+@`)
	// A parameter of an address, also as it stands in JSON and in raw markup.
	parameter = regexp.MustCompile(`([?&;#]|\\u0026)([\w.%\[\]-]+)=([^?&;#\s"'<>\\]+)`)
	// A quoted value with a name, in JSON or a script.
	member   = regexp.MustCompile(`([\w-]+)(\\?["']?\s*[:=]\s*\\?["'])([^"'\\]+(?:\\/[^"'\\]*)*)`)
	webToken = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)

	secretName = regexp.MustCompile(`(?i)token|secret|passw|pwd|sess(ion|id)|csrf|xsrf|signature|credential|cookie|nonce|` +
		`bearer|authori[sz]ation|(api|access|private|auth)[_-]?key|(^|[^a-z])(auth|sid|jwt|otp)($|[^a-z])`)
	// In an address these are secrets too; elsewhere they are everyday words.
	secretParameter = regexp.MustCompile(`(?i)(^|[^a-z])(key|sig|pass|hmac|ticket)$`)
	opaque          = regexp.MustCompile(`^[\w%+/=]{24,}$`)
)

// minSecret is the length from which a secret is sought all over a page: shorter ones occur by chance.
const minSecret = 8

type scrubber struct {
	known  *strings.Replacer // drops the secrets of the page's own address, wherever they recur
	values []string          // the labels' texts, which the user wants whatever they look like
}

// scrubbed returns the sample without its secrets. Page and labels are changed alike, so the
// labels still stand on the page.
func (s sample) scrubbed() sample {
	c := scrubber{known: secretsOf(s.url)}
	s.url = c.text(s.url)
	s.labels = mapTexts(s.labels, func(text string) string {
		if text = c.text(text); text != "" {
			c.values = append(c.values, text)
		}
		return text
	})
	s.nodes = slices.Clone(s.nodes)
	for i := range s.nodes {
		n := &s.nodes[i]
		if n.Tag != "" {
			n.Attrs = c.attributes(*n)
			continue
		}
		var parent node
		if n.Parent > 0 {
			parent = s.nodes[n.Parent-1]
		}
		n.Text = c.content(parent, n.Text)
	}
	return s
}

func secretsOf(address string) *strings.Replacer {
	var secrets []string
	if u, err := url.Parse(address); err == nil {
		password, _ := u.User.Password()
		secrets = append(secrets, password)
	}
	for _, m := range parameter.FindAllStringSubmatch(address, -1) {
		if isSecretParameter(m[2], m[3]) {
			decoded, _ := url.QueryUnescape(m[3])
			secrets = append(secrets, m[3], decoded)
		}
	}
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= minSecret {
			pairs = append(pairs, secret, "")
		}
	}
	return strings.NewReplacer(pairs...)
}

func isSecretParameter(name, value string) bool {
	return secretName.MatchString(name) || secretParameter.MatchString(name) ||
		opaque.MatchString(value) && strings.ContainsAny(value, "0123456789") && !strings.HasSuffix(strings.ToLower(name), "id")
}

// text scrubs the addresses and tokens within any text.
func (c scrubber) text(text string) string {
	if strings.Contains(text, "@") {
		text = userinfo.ReplaceAllString(text, "//")
	}
	if strings.Contains(text, "=") {
		text = dropValues(parameter, text, func(m []string) bool { return isSecretParameter(m[2], m[3]) })
	}
	return c.known.Replace(webToken.ReplaceAllString(text, ""))
}

// dropValues cuts the third and last group from the matches that are secret.
func dropValues(re *regexp.Regexp, text string, secret func(groups []string) bool) string {
	return re.ReplaceAllStringFunc(text, func(match string) string {
		if m := re.FindStringSubmatch(match); secret(m) {
			return strings.TrimSuffix(match, m[3])
		}
		return match
	})
}

// content scrubs a text node. Code is kept only if a value stands in it.
func (c scrubber) content(parent node, text string) string {
	switch parent.Tag {
	case "style":
		return ""
	case "script":
		holds := func(value string) bool { return strings.Contains(text, value) }
		if !strings.Contains(parent.attr("type"), "json") && !slices.ContainsFunc(c.values, holds) {
			return ""
		}
		return c.data(text)
	}
	return c.text(text)
}

// data scrubs what may be JSON.
func (c scrubber) data(text string) string {
	if text = c.text(text); !strings.ContainsAny(text, `"'`) {
		return text
	}
	return dropValues(member, text, func(m []string) bool {
		return secretName.MatchString(m[1]) && !slices.Contains(c.values, m[3])
	})
}

func (c scrubber) attributes(n node) []string {
	kind := strings.ToLower(n.attr("type"))
	private := n.Tag == "input" && (kind == "hidden" || kind == "password") ||
		secretName.MatchString(n.attr("name")+" "+n.attr("http-equiv"))
	attrs := slices.Clone(n.Attrs)
	for i := 0; i+1 < len(attrs); i += 2 {
		name, value := attrs[i], c.data(attrs[i+1])
		if (private && (name == "value" || name == "content") || secretName.MatchString(name)) && !slices.Contains(c.values, value) {
			value = ""
		}
		attrs[i+1] = value
	}
	return attrs
}

func (n node) attr(name string) string {
	for i := 0; i+1 < len(n.Attrs); i += 2 {
		if n.Attrs[i] == name {
			return n.Attrs[i+1]
		}
	}
	return ""
}
