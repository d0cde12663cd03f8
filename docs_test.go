package main

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the README's output")

func TestTheReadmeShowsRealOutput(t *testing.T) {
	t.Parallel()
	readme, _ := os.ReadFile("README.md")
	shown := regexp.MustCompile("(?s)```text\n(.*?)```").FindSubmatch(readme)[1]
	got := run(t, ".", "").stdout
	if *update {
		os.WriteFile("README.md", []byte(strings.Replace(string(readme), "```text\n"+string(shown), "```text\n"+got, 1)), 0o666)
		return
	}
	// Elsewhere a last bit may differ, and active sampling may amplify it.
	exact := len(got)
	if runtime.GOARCH != "amd64" {
		exact = strings.Index(got, "\nactive")
	}
	if len(shown) < exact || got[:exact] != string(shown[:exact]) {
		t.Errorf("run go test -run Readme -update; the output is now:\n%s", got)
	}
	if lines := strings.Count(got, "\n"); lines > 42 || regexp.MustCompile(`(?m)^.{81}`).MatchString(got) {
		t.Errorf("%d lines, or too wide", lines)
	}
}

// Blocks marked sh run, page by page, and must print what follows each "# →".
// Those marked bash take long, or need a person.
func TestTheExamplesInTheDocsRun(t *testing.T) {
	slow(t)
	t.Parallel()
	need(t, "sh", "python3")
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		text, _ := os.ReadFile(page)
		script := ""
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(text, -1) {
			script += strings.ReplaceAll(string(block[1]), "go run .", "brakerisk")
		}
		if script == "" {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			cmd := exec.Command("sh", "-ec", script)
			cmd.Dir = t.TempDir()
			os.CopyFS(filepath.Join(cmd.Dir, "testdata/example"), os.DirFS("testdata/example"))
			output, err := cmd.CombinedOutput()
			promises := regexp.MustCompile(`# → (.*)`).FindAllStringSubmatch(script, -1)
			if err != nil || promises == nil {
				t.Errorf("%d results are promised, error %v:\n%s", len(promises), err, output[max(0, len(output)-1000):])
			}
			for _, promise := range promises {
				if !strings.Contains(strings.Join(strings.Fields(string(output)), " "), promise[1]) {
					t.Errorf("nothing prints %q", promise[1])
				}
			}
		})
	}
}

func TestTheBatchLoopSurvivesRowsWithNoNumber(t *testing.T) {
	t.Parallel()
	need(t, "sh")
	page, _ := os.ReadFile("docs/simulator.md")
	loop := regexp.MustCompile("(?s)### A loop.*?```sh\n(.*?)```").FindSubmatch(page)[1]
	const fill = `sh -c 'sed -n "$(($1 + 1))s/,.*/,$(test $1 = $LOST && echo nan || echo 1.5)/p" $0'`
	script := strings.Replace(string(loop), "python3 testdata/example/fill.py", fill, 1)
	// The third row of a batch moves up in the next. The first never does.
	for lost, want := range map[string]string{"3": "in 20 simulations", "1": "keep failing"} {
		cmd := exec.Command("sh", "-ec", "export LOST="+lost+"\n"+script)
		cmd.Dir = t.TempDir()
		os.CopyFS(filepath.Join(cmd.Dir, "testdata/example"), os.DirFS("testdata/example"))
		output, err := cmd.CombinedOutput()
		if !strings.Contains(string(output), want) || (err == nil) != (lost == "3") {
			t.Errorf("with NaN in row %s: %v\n%s", lost, err, output)
		}
	}
}

var commands = []string{"", "verify", "repeat", "sweep", "find", "replay", "active", "report", "lesson", "homework", "grade", "serve"}

// The shell's completion lists a command's flags without going through the groups of the help.
func TestEveryFlagIsInTheFullHelpAndTheReference(t *testing.T) {
	t.Parallel()
	reference, _ := os.ReadFile("docs/commands.md")
	for _, name := range commands {
		help, flags := run(t, ".", name+" --help-all").stdout, regexp.MustCompile(`(?m)^--[a-z-]+`).FindAllString(run(t, ".", "__complete "+name+" --").stdout, -1)
		for _, flag := range flags {
			if !regexp.MustCompile(`(?m)^  (-\w,|   ) `+flag+` `).MatchString(help) || !strings.Contains(string(reference), "`"+flag+"`") {
				t.Errorf("%s %s is not in --help-all, or not in docs/commands.md", name, flag)
			}
		}
		if len(flags) < 3 {
			t.Errorf("%s has only the flags %v", name, flags)
		}
	}
}

func TestHelpFitsFortyLines(t *testing.T) {
	t.Parallel()
	for _, name := range commands {
		for _, language := range []string{"en", "zh"} {
			help := run(t, ".", name+" --help --lang "+language).stdout
			if strings.Count(help, "\n") > 40 || !strings.Contains(help, "--help-all") {
				t.Errorf("%s:\n%s", name, help)
			}
		}
	}
}

func TestTheLinksInTheDocsLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md", "CHANGELOG.md") {
		text, _ := os.ReadFile(page)
		for _, link := range regexp.MustCompile(`\]\(([\w./]*)#?([\w-]*)\)`).FindAllStringSubmatch(string(text), -1) {
			path := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			target, err := os.ReadFile(path)
			headings := strings.ToLower(strings.NewReplacer("'", "", "`", "", ".", "", ":", "", ",", "", " ", "-").Replace(string(target)))
			if err != nil || link[2] != "" && !strings.Contains(headings, "#-"+link[2]+"\n") {
				t.Errorf("%s links to %s", page, link[0])
			}
		}
	}
}

func TestTheReadingPathIsShortAndRight(t *testing.T) {
	page, _ := os.ReadFile("docs/architecture.md")
	path, _, _ := strings.Cut(string(page), "## Packages")
	lines, quoted := 0, regexp.MustCompile("`(.*?)`")
	for _, row := range regexp.MustCompile("\\| (`.*`) \\| (`.*`) \\|").FindAllStringSubmatch(path, -1) {
		for _, file := range quoted.FindAllStringSubmatch(row[2], -1) {
			source, _ := os.ReadFile(file[1])
			lines += strings.Count(string(source), "\n")
			for _, name := range quoted.FindAllStringSubmatch(row[1], -1) {
				if !strings.Contains(string(source), " "+name[1]+"(") {
					t.Errorf("%s has no %s", file[1], name[1])
				}
			}
		}
	}
	if lines < 400 || lines >= 800 {
		t.Errorf("the path has %d lines", lines)
	}
}
