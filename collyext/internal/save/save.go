// Package save writes the user's files so that an interruption leaves the old content or the new.
package save

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// File replaces or creates one. It keeps its mode, and a link stays a link.
func File(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o666) // which gives a new file the usual mode
	if err != nil {
		return err
	}
	info, statErr := file.Stat()
	target, linkErr := filepath.EvalSymlinks(path)
	if err := errors.Join(statErr, linkErr, file.Close()); err != nil {
		return err
	}
	return atomicwriter.WriteFile(target, data, info.Mode().Perm())
}
