//go:build unix

package journal

import (
	"os"
	"syscall"
)

// errTaken is what lock returns when another process has the file.
const errTaken = syscall.EWOULDBLOCK

// lock claims a file until it is closed or the process ends.
func lock(file *os.File) error { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) }
