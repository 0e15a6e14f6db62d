package labeller

import (
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"strconv"
	"strings"

	"github.com/collyheal/collyheal/collyext/internal/labelfile"
	"github.com/collyheal/collyheal/robust/dom"
)

//go:embed ui
var embedded embed.FS

const ownPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// Handler returns the server for a host such as "127.0.0.1:8000", and the one address under which it answers.
func (s *Session) Handler(host string) (handler http.Handler, address string) {
	mux := pageServer("label.html", func(r *http.Request) (Page, error) {
		number, err := s.pageOf(r)
		return s.pages[number], err
	})
	mux.HandleFunc("GET /pages/{page}/view", onPage(s, s.serveView))
	mux.HandleFunc("GET /pages/{page}/pick", onPage(s, s.servePick))
	mux.HandleFunc("GET /pages/{page}/search", onPage(s, s.serveSearch))
	mux.HandleFunc("POST /edit", answering(s.serveEdit))
	mux.HandleFunc("POST /save", answering(func(r *http.Request) (receipt, error) { return s.save(r.Context()) }))
	return guarded(host, mux)
}

// pageServer serves the window that starts with some file, and the scraped pages for its frame.
func pageServer(start string, pageOf func(*http.Request) (Page, error)) *http.ServeMux {
	ui, _ := fs.Sub(embedded, "ui") // the folder is there
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(ui))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, ui, start) })
	mux.HandleFunc("GET /pages/{page}/frame", func(w http.ResponseWriter, r *http.Request) {
		p, err := pageOf(r)
		if err != nil {
			http.NotFound(w, r)
			return
		}
		loads := r.FormValue("loads") == "true"
		w.Header().Set("Content-Security-Policy", framePolicy(loads))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = p.writeFrame(w, loads)
	})
	return mux
}

// guarded puts a server under a secret address. Another site in the user's browser cannot know
// that address, and is refused by its Host or Origin besides.
func guarded(host string, mux *http.ServeMux) (handler http.Handler, address string) {
	token, origin := rand.Text(), "http://"+host
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		from := r.Header.Get("Origin")
		sameOrigin := from == origin || from == "" && r.Method == http.MethodGet
		hasToken := subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1
		if r.Host != host || !sameOrigin || !hasToken {
			http.Error(w, "Open the address that collyheal has printed.", http.StatusForbidden)
			return
		}
		for key, value := range map[string]string{
			"Content-Security-Policy": ownPolicy, "Referrer-Policy": "same-origin", "Cache-Control": "no-store",
			"X-Content-Type-Options": "nosniff", "X-DNS-Prefetch-Control": "off",
		} {
			w.Header().Set(key, value)
		}
		r.Body = http.MaxBytesReader(w, r.Body, labelfile.MaxBytes)
		http.StripPrefix("/"+token, mux).ServeHTTP(w, r)
	}), origin + "/" + token + "/"
}

// answering sends a result as JSON, and an error as the text that the user is to see.
func answering[T any](answer func(*http.Request) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		result, err := answer(r)
		if _, isQuestion := errors.AsType[clashError](err); isQuestion {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(result) // fails only when the browser has gone
	}
}

func (s *Session) pageOf(r *http.Request) (int, error) {
	number, err := strconv.Atoi(r.PathValue("page"))
	if err != nil || number < 0 || number >= len(s.pages) {
		return 0, errors.New("there is no such page")
	}
	return number, nil
}

// onPage is [answering] for a request about one of a session's pages.
func onPage[T any](s *Session, answer func(r *http.Request, page int) (T, error)) http.HandlerFunc {
	return answering(func(r *http.Request) (none T, err error) {
		page, err := s.pageOf(r)
		if err != nil {
			return none, err
		}
		return answer(r, page)
	})
}

// serveView waits until there is another version than the one that the browser has.
func (s *Session) serveView(r *http.Request, page int) (view, error) {
	has := r.FormValue("has")
	isNews := func() bool { return strconv.Itoa(s.version) != has }
	if err := s.await(r.Context(), isNews); err != nil {
		return view{}, err
	}
	knownTrial, _ := strconv.Atoi(r.FormValue("trial")) // the page always sends one
	return s.view(page, knownTrial), nil
}

func (s *Session) servePick(r *http.Request, page int) (pick, error) {
	found, err := s.pages[page].pickAsked(r)
	return s.proposer(page).fit(found), err
}

func (p Page) pickAsked(r *http.Request) (pick, error) {
	n, err := strconv.Atoi(r.FormValue("node"))
	if err != nil || n <= 0 || n >= p.Tree.Len() {
		return pick{}, errors.New("there is no such element")
	}
	return p.pick(dom.Node(n)), nil
}

type hits struct {
	Hits []hit `json:"hits"`
	More bool  `json:"more"`
}

func (s *Session) serveSearch(r *http.Request, page int) (hits, error) {
	p := s.proposer(page)
	found, more := p.search(r.FormValue("words"))
	for i, h := range found {
		found[i].AsField = p.name(h.choice, p.read, p.labels)
	}
	return hits{found, more}, nil
}

func (s *Session) serveEdit(r *http.Request) (done struct{}, err error) {
	var e edit
	if err := json.NewDecoder(r.Body).Decode(&e); err != nil {
		return done, err
	}
	return done, s.edit(r.Context(), e)
}
