package plugins

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const programPrefix = "collyheal-model-"

// ErrNotInstalled is the cause when there is no program for a plugin's name or at its path.
var ErrNotInstalled = errors.New("plugin is not installed")

// An Installed is a plugin program that [Open] finds by its name.
type Installed struct{ Name, Path string }

// List returns the installed plugins, by name. It starts none of them.
func List() []Installed {
	var names []string
	for _, dir := range searchPath() {
		entries, _ := os.ReadDir(dir) // a search path may well name folders that are not there
		for _, entry := range entries {
			if name, ok := strings.CutPrefix(entry.Name(), programPrefix); ok {
				if runtime.GOOS == "windows" {
					name = strings.TrimSuffix(name, filepath.Ext(name))
				}
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	var list []Installed
	for _, name := range slices.Compact(names) {
		if path, err := Find(name); err == nil {
			list = append(list, Installed{Name: name, Path: path})
		}
	}
	return list
}

// Find returns the program that [Open] would start. A name with a slash in it is a path.
// Any other stands for the program collyheal-model-NAME, which is looked for in the
// folders of $COLLYHEAL_PLUGINS, beside the running program, and then on PATH.
func Find(name string) (string, error) {
	if strings.ContainsAny(name, "/"+string(filepath.Separator)) {
		path, err := executable(name)
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrNotInstalled, err)
		}
		return path, nil
	}
	if name == "" {
		return "", fmt.Errorf("%w: its name is empty", ErrNotInstalled)
	}
	for _, dir := range searchPath() {
		if path, err := executable(filepath.Join(dir, programPrefix+name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: no program %s is in $COLLYHEAL_PLUGINS, beside this program or on PATH; %s",
		ErrNotInstalled, programPrefix+name, installHint(name))
}

func installHint(name string) string {
	if name == "tree-edit" || name == "mdl" {
		return "run: go install github.com/collyheal/collyheal/plugins/cmd/" + programPrefix + name + "@latest"
	}
	return "install it in one of those places, or give its path, such as ./" + name
}

func executable(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}

func searchPath() []string {
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("COLLYHEAL_PLUGINS")), func(dir string) bool { return dir == "" })
	if self, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Dir(self))
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) { // as in os/exec, PATH never leads to the working directory
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
