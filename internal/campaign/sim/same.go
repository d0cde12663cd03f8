package sim

import (
	"math"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/campaign/sheet"
)

// Same reports whether two cells hold one value, allowing for what a spreadsheet
// does when it saves. Either number may be the other one rounded, as long as
// that moves it by no more than the given share. A share of 1 also allows for single precision.
func Same(a, b sheet.Cell, share float64) bool {
	first, second := strings.TrimSpace(a.Text), strings.TrimSpace(b.Text)
	x, numberX := a.Number()
	y, numberY := b.Number()
	if !numberX || !numberY {
		return sheet.Missing(first) && sheet.Missing(second) || sheet.Find([]string{strings.TrimLeft(first, "' ")}, strings.TrimLeft(second, "' ")) == 0
	}
	gap, size := math.Abs(x-y), max(math.Abs(x), math.Abs(y))
	return x == y || !math.IsInf(gap, 0) && (gap <= max(1e-9, 1e-6*share)*size || gap <= share*size && gap <= 0.501*max(lastDigit(first), lastDigit(second)))
}

// lastDigit is what the last digit of a number counts: 0.01 for 17.75.
func lastDigit(text string) float64 {
	text, percent := strings.CutSuffix(strings.ToLower(text), "%")
	digits, exponent, _ := strings.Cut(strings.Replace(strings.TrimSpace(text), "d", "e", 1), "e")
	power, _ := strconv.Atoi(exponent)
	if mark := strings.IndexAny(digits, ".,"); mark >= 0 {
		power -= len(digits) - mark - 1
	}
	if percent {
		power -= 2
	}
	return math.Pow10(power)
}
