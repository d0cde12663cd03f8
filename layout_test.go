package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheWingsKeepApart(t *testing.T) {
	t.Parallel()
	for packages, barred := range map[string][]string{
		"./internal/classroom/...":                  {"internal/campaign", "BurntSushi/toml", "archive/zip"},
		"./internal/campaign/...":                   {"internal/classroom"},
		"./internal/study ./internal/present":       {"internal/classroom", "internal/campaign"},
		"./scenario ./importance ./active ./tables": {"internal/study", "internal/classroom", "internal/campaign"},
	} {
		imports, err := exec.Command("go", append([]string{"list", "-deps"}, strings.Fields(packages)...)...).Output()
		if err != nil || !strings.Contains(string(imports), "brakerisk/scenario") {
			t.Fatalf("%s: %v", packages, err)
		}
		for _, other := range barred {
			if strings.Contains(string(imports), other) {
				t.Errorf("%s imports %s", packages, other)
			}
		}
	}
}
