//go:build unix

package model

import (
	"os/exec"
	"syscall"
)

// isolate gives the command a process group of its own, so that Ctrl-C reaches
// us alone, and so that killing a wrapper script also kills what it started.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
