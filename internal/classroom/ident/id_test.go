package ident

import (
	"strings"
	"testing"
)

func TestEveryTypoIsRefused(t *testing.T) {
	const id = "b10zkf25g7gajj41r2084xykdy"
	if _, err := Parse(id); err != nil {
		t.Fatal(err)
	}
	for i := range id {
		typos := []string{id[:i], id[:i] + id[i+1:], id[:max(i-1, 0)] + id[i:i+1] + id[max(i-1, 0):i] + id[i+1:]}
		for _, c := range "0123456789abcdefghijklmnopqrstuvwxyz" {
			typos = append(typos, id[:i]+string(c)+id[i+1:], id[:i+1]+string(c)+id[i+1:])
		}
		for _, typo := range typos {
			if _, err := Parse(typo); err == nil && typo != id {
				t.Errorf("%s was accepted", typo)
			}
		}
	}
}

func FuzzID(f *testing.F) {
	f.Add("b10zkf25g7gajj41r2084xykdy")
	f.Fuzz(func(t *testing.T, text string) {
		if o, err := Parse(text); err == nil && !strings.EqualFold(o.ID(), strings.TrimSpace(text)) {
			t.Errorf("%q was read as %s", text, o.ID())
		}
	})
}
