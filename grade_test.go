//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// gradings are programs, and what grade must say of each: "passed", or the kind of a finding.
var gradings = []struct{ level, program, want string }{
	{"1", "solution.py", "passed"},
	{"2", "solution.py", "passed"},
	{"3", "solution.py", "passed"},
	{"1", "mistakes.py raw=1", "raw hit rate"},
	{"1", "mistakes.py farthest=10", "missed danger"},
	{"3", "mistakes.py mean=22 sd=4", "missed danger"}, // it never looks at the wind
	{"1", "mistakes.py scale=1.5", "infinite variance"},
	{"1", "mistakes.py scale=5 mean=8 sd=6 self=1", "infinite variance"}, // the published method
	{"1", "mistakes.py width=0.5", "too narrow"},
	{"1", "mistakes.py width=20", "too wide"},
}

// graded lists "passed" if the program has, and the kinds of the findings.
func graded(t *testing.T, dir, line string) (said []string) {
	got := run(t, dir, "grade --format json --timeout 1m "+line)
	var result struct {
		Passed   bool
		Methods  []struct{ Method string }
		Findings []struct{ Kind string }
	}
	err := json.Unmarshal([]byte(got.stdout), &result)
	if err != nil || result.Passed != (got.status == 0) || got.status > 1 || result.Methods[0].Method != "yours" {
		t.Fatalf("%s: %+v", line, got)
	}
	if result.Passed {
		return []string{"passed"}
	}
	for _, f := range result.Findings {
		said = append(said, f.Kind)
	}
	return said
}

func gradeSeeds(t *testing.T, seeds, solutionsMiss, mistakesMiss int) {
	need(t, "python3")
	for _, c := range gradings {
		t.Run(c.level+" "+c.program, func(t *testing.T) {
			t.Parallel()
			var others [][]string
			for seed := range seeds {
				said := graded(t, "testdata/grade", fmt.Sprint("--seed ", seed+1, " --level ", c.level, " -- python3 -S ", c.program))
				if !slices.Equal(said, []string{c.want}) {
					others = append(others, said)
				}
			}
			t.Logf("%s on %d of %d seeds; else %q", c.want, seeds-len(others), seeds, others)
			if len(others) > mistakesMiss || c.want == "passed" && len(others) > solutionsMiss {
				t.Fail()
			}
		})
	}
}

func TestEachMistakeGetsItsDiagnosis(t *testing.T) {
	slow(t)
	t.Parallel()
	gradeSeeds(t, 1, 0, 0)
}

func TestGradeOnManySeeds(t *testing.T) {
	long(t)
	gradeSeeds(t, 20, 1, 2)
}

func TestTheStartersPassOnlyTheFirstLevel(t *testing.T) {
	slow(t)
	t.Parallel()
	need(t, "python3")
	dir := t.TempDir()
	run(t, dir, "grade --starter python -o mine.py")
	run(t, dir, "grade --starter go --lang zh -o mine.go")
	output, err := exec.Command("go", "build", "-o", filepath.Join(dir, "mine"), filepath.Join(dir, "mine.go")).CombinedOutput()
	if err != nil {
		t.Fatal(string(output))
	}
	for _, program := range []string{"python3 -S mine.py", "./mine"} {
		first, second := graded(t, dir, "-- "+program), graded(t, dir, "--level 2 -- "+program)
		if first[0] != "passed" || second[0] != "no hits" {
			t.Errorf("%s: %q, and then %q", program, first, second)
		}
	}
}

func TestAProgramsFaultGetsOneLineAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	need(t, "sh", "python3")
	const child = "(while [ ! -e go ]; do sleep 0.02; done; touch survived) >/dev/null 2>&1 &\n"
	for script, want := range map[string]string{
		"echo no such module >&2; exit 3": "(exit status 3), and last said: no such module",
		"true":                            "ended with no estimate (exit status 0)",
		"sleep 60":                        "had not finished after 1s",
		`env -u PYTHONUNBUFFERED python3 -c 'import sys; input(); print("{}"); sys.stdin.readline()'`: "answered only when its input was closed",
		"echo hello; sleep 60":                            `it wrote "hello"`,
		`echo '{"estimate": NaN, "low": 0, "high": 1}'`:   "A line must be JSON",
		`echo '{"estimate": 0.5, "low": 1, "high": 0}'`:   "low at most high",
		`echo '{"estimate": 0.5, "high": 1}'`:             "A line must be JSON",
		`echo '{"simulate": [[20, 5], [20]]}'`:            "scenario 2 is not a list of 2 numbers",
		`echo '{"simulate": [[20, null]]}'`:               "scenario 1 is not a list of 2 numbers",
		`yes '{"simulate": [[20, 5], [20, 5], [20, 5]]}'`: "asked for 1,002 simulations in all, but its budget is 1,000",
		"cat /dev/zero": "a line of more than 16 MiB",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			write(t, dir, "mine.sh", child+script)
			got := run(t, dir, "grade --timeout 1s -- sh mine.sh")
			if got.status != 1 || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, want) || survives(t, dir) {
				t.Errorf("%+v", got)
			}
		})
	}
}
