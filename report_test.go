//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// findings are what report must give as the study did.
type findings struct {
	Estimate, Low, High float64
	StdError            float64 `json:"std_error"`
	Simulations         int
	Stop                string
	Cautious, Limit     json.RawMessage
	Narrow              json.RawMessage `json:"if_smooth"`
	Versus              struct{ First, Second, Ratio json.RawMessage }
	Doubts              []string
	Corrections         json.RawMessage
	Rechecked, Missing  int
	status              int
}

func findingsOf(t *testing.T, o outcome) (f findings) {
	t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &f); err != nil {
		t.Fatalf("%v: %+v", err, o)
	}
	f.status = o.status
	return f
}

func TestAJournalAloneGivesWhatItsStudyGave(t *testing.T) {
	t.Parallel()
	const table = "active weighed.csv --inputs gap,speed,glance,road --weight w --format json --model linear --budget 60 "
	const space, sim = "active space.toml --format json --model linear --budget 60 ", " --keep-running -- sim"
	for name, c := range map[string]struct {
		lines  []string
		status int
	}{
		"a table":           {[]string{table + "--rate margin<0 --limit 95%" + sim}, 0},
		"a whole table":     {[]string{table + "--rate margin<0 --limit 1% --whole-table" + sim}, 1},
		"a total in a part": {[]string{table + "--total margin --among road==wet --range -200:200 --limit 5 --smooth" + sim}, 1},
		"every row":         {[]string{table + "--slope margin~speed --among gap<16" + sim}, 0},
		"reused runs":       {[]string{table + "--rate margin<0 --journal old" + sim, table + "--mean margin --among speed>3 --reuse old" + sim}, 0},
		"a correction":      {[]string{table + "--mean margin --among gap<20" + sim, table + "--mean margin --among gap<20 --correct fix.csv"}, 0},
		"a space":           {[]string{space + "--rate margin<0 --limit 90%" + sim}, 0},
		"a part of a space": {[]string{space + "--mean margin --among road==wet --precision 30% --smooth" + sim}, 0},
		"two systems":       {[]string{space + "--rate margin<0 --versus margin<glance --limit 0" + sim}, 1},
		"no rounds":         {[]string{space + "--rate margin<0 --methods tuned" + sim}, 0},
		"a doubt":           {[]string{space + "--rate margin==1000 --limit 90%" + sim}, 1},
		"a batch":           {[]string{space + "--rate margin<0 --budget 20" + sim, space + "--rate margin<0 --limit 1% --next b.csv"}, 3},
		"a lowered budget":  {[]string{space + "--rate margin<0 --budget 20" + sim, space + "--rate margin<0 --next b.csv", space + "--rate margin<0 --budget 20 --next b.csv"}, 0},
		"runs that fail":    {[]string{space + "--rate margin<0 --limit 90% -- env FAULT=crash sim"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, weighed, fix := newStudy(t), "gap,speed,glance,road,w\n", ""
			for i, row := range lines(dir, "todo.csv")[1:] {
				weighed += fmt.Sprintf("%s,%s,%d\n", row, []string{"dry", "wet"}[i%2], i%7)
			}
			write(t, dir, "weighed.csv", weighed)
			var want findings
			for _, line := range c.lines {
				write(t, dir, "fix.csv", fix)
				if !strings.Contains(line, "--journal") {
					line = strings.Replace(line, " --format", " --journal j --format", 1)
				}
				want = findingsOf(t, run(t, dir, line))
				_, result, _ := strings.Cut(content(dir, "j"), `{"result":{"row":`)
				row, _, _ := strings.Cut(result, ",")
				fix = "brakerisk_row,margin\n" + row + ",-100\n"
			}
			alone, journal := t.TempDir(), content(dir, "j")
			write(t, alone, "j", journal)
			o := run(t, alone, "report j --format json")
			if got := findingsOf(t, o); !reflect.DeepEqual(got, want) || got.status != c.status {
				t.Errorf("got  %s\nwant %s\nstatus %d and %d", asJSON(got), asJSON(want), got.status, want.status)
			}
			if o := run(t, alone, "report j --format html --lang zh"); o.status != c.status || !strings.Contains(o.stdout, "</html>") {
				t.Errorf("as a page: %+v", o)
			}
			left, _ := os.ReadDir(alone)
			if !strings.Contains(o.stdout, fmt.Sprintf(`"journal_sha256": "%x"`, sha256.Sum256([]byte(journal)))) ||
				content(alone, "j") != journal || len(left) != 1 {
				t.Error("the checksum is wrong, or something was written")
			}
		})
	}
}

func TestAReportNumbersATablesLevelsAsItsStudyDid(t *testing.T) {
	t.Parallel()
	dir, table := newStudy(t), "gap,speed,glance,road,w\n20,10,0,ice,0\n" // no run can have the first level
	for _, row := range lines(dir, "todo.csv")[1:] {
		table += row + ",dry,1\n"
	}
	write(t, dir, "roads.csv", table)
	for _, line := range []string{
		"active roads.csv --inputs gap,speed,glance,road --weight w --rate margin<0 --model linear --budget 30 --journal j --format json --keep-running -- sim",
		"report j --format json",
	} {
		var result struct{ Likeliest []struct{ Inputs [4]float64 } }
		json.Unmarshal([]byte(run(t, dir, line).stdout), &result)
		if len(result.Likeliest) == 0 || result.Likeliest[0].Inputs[3] != 1 {
			t.Errorf("%s: %+v", line, result)
		}
	}
}

func asJSON(f findings) []byte {
	text, _ := json.Marshal(f)
	return text
}

func TestAJournalThatIsCutOrDamagedIsRefused(t *testing.T) {
	t.Parallel()
	dir, whole := t.TempDir(), content("testdata", "journal-v5-table.jsonl")
	lastLine := strings.LastIndex(strings.TrimSpace(whole), "\n") + 1
	for text, want := range map[string]string{
		"": "cut short", whole[:10]: "cut short", whole[:len(whole)/2]: "cut short", whole[:lastLine]: "cut short",
		whole[:len(whole)-5]: "cut short", content("testdata", "journal-v3-space.jsonl")[:5000]: "cut short",
		strings.Replace(whole, `"margin":-`, `"margin":`, 1):                   "damaged here",
		regexp.MustCompile(`(?m)^\{"command".*\n`).ReplaceAllString(whole, ""): "a line before is missing",
		"gap,speed\n1,2\n": "no brakerisk journal",
	} {
		write(t, dir, "j", text)
		if o := run(t, dir, "report j"); o.status != 2 || o.stdout != "" || strings.Count(o.stderr, "\n") != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("of %d bytes: %+v, want %q", len(text), o, want)
		}
	}
}

func TestAnOlderJournalSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	for journal, lacks := range map[string]string{
		"v1": "holds no scenarios", "v1-waiting": "holds no scenarios", "v2-table": "no checksums", "v3-space": "prove no upper end",
		"v4-table": "does not record how its study ended", "v5-space": "",
	} {
		o := run(t, ".", "report testdata/journal-"+journal+".jsonl")
		text := strings.Join(strings.Fields(o.stdout+o.stderr), " ")
		if !strings.Contains(text, lacks) || strings.Contains(text, "ersion") != (lacks != "") {
			t.Errorf("%s: %+v", journal, o)
		}
	}
}
