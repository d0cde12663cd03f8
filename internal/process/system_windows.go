package process

import (
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach makes cancelling a command end all that it started. It gets no console, so
// Ctrl-C reaches only brakerisk, which does not take the run for a crash.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// EndChildren does nothing: once a command has ended, its number may be another program's.
func EndChildren(*exec.Cmd) {}
