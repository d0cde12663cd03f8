//go:build unix

package process

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// detach gives a command a session of its own. Cancelling it then ends all that it
// started, and one that asks at the terminal fails at once instead of waiting unseen.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		if endSession(cmd.Process.Pid) > 1 {
			return nil
		}
		// It was alone, so its own status tells whether it had ended well, as while we were suspended.
		return os.ErrProcessDone
	}
}

// EndChildren ends what a command has left running.
func EndChildren(cmd *exec.Cmd) { endSession(cmd.Process.Pid) }

// endSession counts the processes that it ends, also in the groups that wrappers such as GNU timeout
// start. It looks again while it finds any, as that may just have started another.
func endSession(session int) int {
	ended := map[int]bool{session: true}
	for before := -1; len(ended) > before; {
		before = len(ended)
		for _, process := range processes() {
			its, err := unix.Getsid(process)
			if err == nil && its == session {
				syscall.Kill(process, syscall.SIGKILL)
				ended[process] = true
			}
		}
	}
	return len(ended)
}

// processes lists their numbers or, on a system with no /proc, every number that one can have.
func processes() (numbers []int) {
	const mostOnMacOS = 99_999
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		number, err := strconv.Atoi(entry.Name())
		if err == nil {
			numbers = append(numbers, number)
		}
	}
	for number := 1; len(entries) == 0 && number <= mostOnMacOS; number++ {
		numbers = append(numbers, number)
	}
	return numbers
}
