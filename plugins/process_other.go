//go:build !linux

package plugins

import "os/exec"

// tieToHost has no help from the kernel here: the plugin watches its standard input.
func tieToHost(*exec.Cmd) {}
