package sim

import (
	"os/exec"
	"strconv"
)

// detach makes cancelling a command end all that it started.
func detach(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
