package secret

import (
	"net/url"
	"strings"
	"testing"
)

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"https://a.test/?next=%2Fme%3Ftoken%3D12&to=%2Fme": "https://a.test/?next=&to=%2Fme",
		"https://a.test/?subscriptionKey=1-2&monkey=3":     "https://a.test/?subscriptionKey=&monkey=3",
		"https://a.test/?login=me%40b.test&code=A12":       "https://a.test/?login=&code=A12",
		"https://a.test/token/0123456789abcdef/7":          "https://a.test/token//7",
		"https://a.test/key/0123456789abcdef/7":            "https://a.test/key//7",
		"https://a.test/access_key/0123456789abcdef":       "https://a.test/access_key/",
		"https://a.test/monkey/0123456789abcdef":           "https://a.test/monkey/0123456789abcdef",
		"https://a.test/login/me@b.test/7":                 "https://a.test/login//7",
		"https://a.test/u/me%40b.test":                     "https://a.test/u/",
		"https://a.test/@me.too/logo@2x.png":               "https://a.test/@me.too/logo@2x.png",
		"https://a.test/(S(0123456789abcdef))/7":           "https://a.test/(S())/7",
		"https://a.test/token/0x0123456789abcdef":          "https://a.test/token/0x0123456789abcdef",
		"https://a.test/?sid=12&page=2":                    "https://a.test/?sid=&page=2",
		"https://a.test/x;jsessionid=12":                   "https://a.test/x;jsessionid=",
		"https://a.test/#access_token=12":                  "https://a.test/#access_token=",
		"https://a.test/?q=0123456789abcdefghij0":          "https://a.test/?q=",
		"https://a.test/?product_id=0123456789abcdefghij":  "https://a.test/?product_id=0123456789abcdefghij",
		"https://a.test/?key=red&author=me":                "https://a.test/?key=red&author=me",
		`see "//me:p@ss@a.test/" and a@b.test`:             `see "//a.test/" and a@b.test`,
		"/in/eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.c2ln":       "/in/",
	} {
		if got := Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestInMarkup(t *testing.T) {
	for name, want := range map[string]bool{
		"user-me@b.test":                   true,
		"s-9f86d081884c7d659a2feaa0c55ad0": true,
		"https://a.test/?token=12":         true,
		"ProductDetailsPriceWrapper2":      false,
		"ProductCard_priceNow__3xk9z_1a2b": false,
		"@md:flex":                         false,
		"w-1/2@1.5x":                       false,
	} {
		if got := InMarkup(name); got != want {
			t.Errorf("InMarkup(%q) = %v", name, got)
		}
	}
}

func FuzzAKeyNeverSurvives(f *testing.F) {
	f.Add("a/b", "page", "p@ss:word")
	f.Fuzz(func(t *testing.T, path, other, password string) {
		const key = "quietkey"
		if strings.Contains(path+other, key) {
			t.Skip()
		}
		address := url.URL{Scheme: "https", User: url.UserPassword("me", password+key), Host: "a.test", Path: "/" + path,
			RawQuery: url.Values{"q": {other}, "token": {key}}.Encode()}
		if got := Clean(address.String()); strings.Contains(got, key) {
			t.Errorf("Clean(%q) = %q", &address, got)
		}
		if got := WithoutLogin(address.String()); strings.Count(got, key) != 1 {
			t.Errorf("WithoutLogin(%q) = %q", &address, got)
		}
	})
}
