package journal

import (
	"os"

	"golang.org/x/sys/windows"
)

// errTaken is what lock returns when another process has the file.
const errTaken = windows.ERROR_LOCK_VIOLATION

// lock claims a file until it is closed or the process ends. It locks a byte
// far beyond the end, so that other programs can still read the file.
func lock(file *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}
