package dataset

import (
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/windows"
)

// lock claims a file until it is closed or the process ends. It locks a byte
// far beyond the end, so that other programs can still read the file.
func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}

// endWithChildren makes cancelling a command end all that it started.
func endWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
