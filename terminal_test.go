//go:build unix

package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestATypedGuessStandsBesideTheAnswer(t *testing.T) {
	slow(t)
	inTerminal := exec.Command("python3", "-c", `import pty; pty.spawn(["brakerisk", "lesson", "--lang", "en"])`)
	inTerminal.Env = append(inTerminal.Environ(), "TERM=xterm")
	inTerminal.Stdin = strings.NewReader("one in five\n\nB\nq\n")
	output, err := inTerminal.CombinedOutput()
	screens := strings.Split(string(output), "\x1b[2J")[1:]
	if err != nil || len(screens) != 4 {
		t.Fatalf("%v:\n%s", err, output)
	}
	if !strings.Contains(screens[1], "You said: one in five") || !strings.Contains(screens[1], "3.362%") ||
		!strings.Contains(screens[2], "2/12") || !strings.Contains(screens[3], "1/12") {
		t.Errorf("%s", output)
	}
}
