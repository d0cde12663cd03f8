package sheet

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// spaceFile writes the space again from its sketches, such as "input 2: normal, mean 8, sd 6" and "rho 0.3".
func (r *Recorded) spaceFile() (file []byte) {
	var names []string
	for _, sketch := range r.Columns {
		title, definition, isInput := strings.Cut(sketch.Text, ": ")
		if isInput {
			names = append(names, sketch.Name)
			file = fmt.Appendf(file, "[[input]]\nname = %s\n%s", asTOML(sketch.Name), keys(definition, r.hasText(sketch.Name)))
			continue
		}
		for _, first := range names {
			second, found := strings.CutPrefix(sketch.Name, first+" & ")
			if found && slices.Contains(names, second) {
				file = fmt.Appendf(file, "[[correlation]]\nbetween = [%s, %s]\n%s\n", asTOML(first), asTOML(second), strings.Replace(title, " ", " = ", 1))
			}
		}
	}
	return file
}

func asTOML(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// keys are the lines of an input. Each value of a choice is a part of its own, and a text may hold a comma.
func keys(definition string, hasText bool) (lines string) {
	head, listed, _ := strings.Cut(definition, ", value ")
	parts, values := strings.Split(head, ", "), strings.Split(listed, ", value ")
	last, shiftAndBounds, _ := strings.Cut(values[len(values)-1], ", ")
	numbers := append(slices.Clone(values[:len(values)-1]), last)
	if hasText || slices.ContainsFunc(numbers, func(value string) bool { return !json.Valid([]byte(value)) }) {
		for i, value := range values {
			values[i] = asTOML(value)
		}
	} else {
		values, parts = numbers, append(parts, strings.Split(shiftAndBounds, ", ")...)
	}
	switch parts[0] {
	case "choice":
		lines = "values = [" + strings.Join(values, ", ") + "]\n"
	case "constant":
		lines = "value = " + values[0] + "\n"
	}
	for _, part := range parts[1:] {
		key, numbers, given := strings.Cut(part, " ")
		if key == "weights" || key == "edges" {
			numbers = "[" + strings.ReplaceAll(numbers, " ", ", ") + "]"
		}
		if given {
			lines += key + " = " + numbers + "\n"
		}
	}
	return lines + "distribution = " + asTOML(parts[0]) + "\n"
}
