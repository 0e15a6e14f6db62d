// Package secret takes passwords, keys and tokens out of addresses and texts.
// It goes by names and looks, and cannot know a secret that looks like any other text.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	userinfo = regexp.MustCompile(`//[^/\\?#\s"'<>]+@`)
	// A parameter of an address, also as it stands in JSON and in raw markup.
	parameter = regexp.MustCompile(`([?&;#]|\\u0026)([\w.%\[\]-]+)=([^?&;#\s"'<>\\]+)`)
	// A key in a path, after a name that says so or as ASP.NET puts it there.
	pathKey = regexp.MustCompile(`(?i)(/|\()(\w*(?:token|secret|(?:api|access|private|auth)[_-]?key)/|key/|S\()(\w{16,})`)
	// A mailbox as a step of a path. The last step may be a file with such a name, as "logo@large.png" is.
	pathMailbox = regexp.MustCompile(`/([\w.+-]+(?:@|%40)[\w.-]+\.\pL{2,})\b`)
	picture     = regexp.MustCompile(`(?i)\.(?:png|jpe?g|gif|webp|avif|svg|js|css)$`)
	webToken    = regexp.MustCompile(`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`)

	secretName = regexp.MustCompile(`(?i)token|secret|passw|pwd|sess(ion|id)|csrf|xsrf|signature|credential|cookie|nonce|` +
		`bearer|authori[sz]ation|(api|access|private|auth)[_-]?key|(^|[^a-z])(auth|sid|jwt|otp)($|[^a-z])`)
	// In an address these are secrets too; elsewhere they are everyday words.
	secretParameter = regexp.MustCompile(`(?i)(^|[^a-z])(key|sig|pass|hmac|ticket|appid|e?mail)$|(?-i:[a-z]Key$)`)
	mailbox         = regexp.MustCompile(`^[^\s@/]+@[^\s@/]+\.\pL{2,}$`)
	mailboxWithin   = regexp.MustCompile(`\w@[\w.-]+\.\pL{2,}`)
	longWord        = regexp.MustCompile(`[A-Za-z0-9]{20,}`)
	scatteredDigits = regexp.MustCompile(`(?:\d+[A-Za-z]+){2}`)
	opaque          = regexp.MustCompile(`^[\w%+/=]{20,}$`)
)

// minSecret is the length from which a secret is sought all over a page: shorter ones occur by chance.
const minSecret = 8

// IsName reports whether what has such a name is a secret.
func IsName(name string) bool { return secretName.MatchString(name) }

// Of returns what drops the secrets of an address wherever they recur.
func Of(address string) *strings.Replacer {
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
	// A value may be an address itself, of a page or of a mailbox.
	inner, _ := url.QueryUnescape(value)
	switch {
	case mailbox.MatchString(inner), inner != value && Clean(inner) != inner:
		return true
	case strings.EqualFold(name, "code") && len(value) >= 3*minSecret: // of a login, where a product's is short
		return true
	case secretParameter.MatchString(name) && (len(value) >= minSecret || !strings.EqualFold(name, "key")):
		return true
	}
	return IsName(name) || IsOpaque(value) && !strings.HasSuffix(strings.ToLower(name), "id")
}

// IsOpaque reports whether a text looks like a random key.
func IsOpaque(text string) bool { return opaque.MatchString(text) && hasDigit(text) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// InMarkup reports whether a class, an id or the like holds a mailbox or a key. The hashes that build tools put there are shorter than keys.
func InMarkup(name string) bool {
	const shortest = 7 // "a@b.com"
	if len(name) < shortest {
		return false
	}
	hasMailbox := strings.Contains(name, "@") && mailboxWithin.MatchString(name)
	hasKey := hasDigit(name) && slices.ContainsFunc(longWord.FindAllString(name, -1), scatteredDigits.MatchString)
	return hasMailbox || hasKey || Clean(name) != name
}

// WithoutLogin returns an address that still leads to its page, without its user and password. Use [Clean] for one that is stored or logged.
func WithoutLogin(address string) string {
	u, err := url.Parse(address)
	if err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	// One that is not well-formed may have anything in its password.
	scheme, rest, found := strings.Cut(address, "://")
	isWebAddress := err == nil && strings.HasPrefix(strings.ToLower(scheme), "http")
	if found && !isWebAddress {
		return scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:]
	}
	return address
}

// Clean takes logins, keys and tokens out of an address, or out of the addresses within any text.
func Clean(text string) string {
	if strings.Contains(text, "@") {
		text = userinfo.ReplaceAllString(text, "//")
	}
	if strings.Contains(text, "=") {
		text = dropValues(parameter, text, func(m []string) bool { return isSecretParameter(m[2], m[3]) })
	}
	if strings.Contains(text, "://") && hasDigit(text) {
		text = dropValues(pathKey, text, func(m []string) bool {
			return hasDigit(m[3]) && !strings.HasPrefix(m[3], "0x") // that is a coin's public address
		})
	}
	if strings.Contains(text, "://") && (strings.Contains(text, "@") || strings.Contains(text, "%40")) {
		text = dropValues(pathMailbox, text, func(m []string) bool { return !picture.MatchString(m[1]) })
	}
	if strings.Contains(text, "eyJ") {
		text = webToken.ReplaceAllString(text, "")
	}
	return text
}

// dropValues cuts the last group from the matches that are secret.
func dropValues(re *regexp.Regexp, text string, secret func(groups []string) bool) string {
	return re.ReplaceAllStringFunc(text, func(match string) string {
		if m := re.FindStringSubmatch(match); secret(m) {
			return strings.TrimSuffix(match, m[len(m)-1])
		}
		return match
	})
}
