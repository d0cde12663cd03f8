// Package process starts a user's program, so that all which that starts can be ended too.
package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// Command is run without a shell. Cancelling the context ends it and its children.
func Command(ctx context.Context, command []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	if errors.Is(cmd.Err, exec.ErrDot) { // Windows finds a program in the current folder, and the user named it
		cmd.Err = nil
	}
	cmd.WaitDelay = time.Second // a child may hold the pipes open
	detach(cmd)
	return cmd
}

// ErrInterrupted says that a signal has ended the work.
var ErrInterrupted = errors.New("interrupted")

// UntilSignalled lets a signal end the commands too. Elsewhere it simply ends brakerisk.
func UntilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	// These two are ignored in the background, or under nohup.
	signals := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	return signal.NotifyContext(ctx, append(signals, syscall.SIGTERM, syscall.SIGQUIT)...)
}
