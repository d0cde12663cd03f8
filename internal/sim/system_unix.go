//go:build unix

package sim

import (
	"os/exec"
	"syscall"
)

// detach gives a command a session of its own. Cancelling it then ends all that it
// started, and one that asks at the terminal fails at once instead of waiting unseen.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
