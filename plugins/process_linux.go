package plugins

import (
	"os/exec"
	"syscall"
)

// tieToHost has the kernel end the plugin with its host, which also reaches one that is
// frozen or never got as far as Serve. A kill goes to the plugin's children too.
func tieToHost(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
