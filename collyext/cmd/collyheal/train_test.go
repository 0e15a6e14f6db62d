package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindSnapshots(t *testing.T) {
	for _, c := range []struct{ name, files, want string }{
		{"a folder a page", "a/2025-03-02.html a/2024-12-31.html b/2025-01-01.html", "a/2024-12-31.html a/2025-03-02.html"},
		{"a folder a date", "2025-01/a.html 2025-01/b.html 2025-02/a.html 2025-02/b.html", "2025-01/a.html 2025-02/a.html 2025-01/b.html 2025-02/b.html"},
		{"folders for its parts", "2025/01/31/a.html 2025/02/01/a.html", "2025/01/31/a.html 2025/02/01/a.html"},
		{"several spellings", "a_20250201093000.html a_2025-02-01T10-00.htm a_2025.01.31.html", "a_2025.01.31.html a_20250201093000.html a_2025-02-01T10-00.htm"},
		{"a dated article, first", "2019-05-04-tea/2025-01-01.html 2019-05-04-tea/2025-02-01.html", "2019-05-04-tea/2025-01-01.html 2019-05-04-tea/2025-02-01.html"},
		{"a dated article, last", "2025-01-01/tea-2019-05-04.html 2025-02-01/tea-2019-05-04.html", "2025-01-01/tea-2019-05-04.html 2025-02-01/tea-2019-05-04.html"},
		{"what is no page", "20250101.html 20250201.html 20250101_files/ad.html 20250201_files/ad.html ._20250101.html ._20250201.html 20250301.png", "20250101.html 20250201.html"},
		{"a number that is no date", "item-920250101.html item-920250102.html", ""},
	} {
		folder := t.TempDir()
		for name := range strings.FieldsSeq(c.files) {
			file := filepath.Join(folder, name)
			if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, nil, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		snapshots, err := findSnapshots(folder, io.Discard)
		var names []string
		for _, s := range snapshots {
			names = append(names, filepath.ToSlash(s.file[len(folder)+1:]))
		}
		if got := strings.Join(names, " "); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q and the error %v, want %q", c.name, got, err, c.want)
		}
	}
}

func TestSnapshotSite(t *testing.T) {
	for page, want := range map[string]string{"shop/kettle/": "shop", "/shop/kettle": "shop", "/kettle": "", "kettle-": ""} {
		if got := (snapshot{page: page}).site(); got != want {
			t.Errorf("the site of %q is %q, want %q", page, got, want)
		}
	}
}
