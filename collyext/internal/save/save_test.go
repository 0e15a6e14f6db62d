package save

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileKeepsItsModeAndItsLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(File(file, []byte("old")), os.Chmod(file, 0o640), os.Symlink(file, link), File(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(file)
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o640 || string(content) != "new" {
		t.Errorf("it has %q, and is %v: %v", content, info, err)
	}
}
