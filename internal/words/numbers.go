package words

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/brakerisk/brakerisk/internal/maths"
)

// None stands for a value that does not exist.
const None = "–"

var shortExponent = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e")

// Digits rounds x to significant digits, but never within its whole part.
func Digits(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case !maths.Finite(x):
		return None
	case x == 0:
		return "0"
	case size < 1e-3 || size >= 1e9:
		return Scientific(x, digits)
	case size >= 999.5 && size >= math.Pow10(digits-1):
		return Count(int(math.Round(x)))
	}
	return decimals(x, digits)
}

func decimals(x float64, digits int) string {
	return strconv.FormatFloat(x, 'f', max(0, digits-1-int(math.Floor(math.Log10(Round(math.Abs(x), digits))+1e-12))), 64)
}

// Scientific writes x with a power of ten.
func Scientific(x float64, digits int) string {
	const plain = 0.01 // 0.528 is easier to read than 5.28e-1
	if !maths.Finite(x) || x == 0 || plain <= math.Abs(x) && math.Abs(x) < 1 {
		return Digits(x, digits)
	}
	return strings.TrimSuffix(shortExponent.Replace(strconv.FormatFloat(x, 'e', digits-1, 64)), "e0")
}

// Round is the number that x is written as, to significant digits.
func Round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// Exact writes x in full, as a flag would take it, or nothing if it does not exist.
func Exact(x float64) string {
	if !maths.Finite(x) {
		return ""
	}
	if size := math.Abs(x); size >= 1e-4 && size < 1e16 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return shortExponent.Replace(strconv.FormatFloat(x, 'g', -1, 64))
}

var grouping = message.NewPrinter(language.English)

// Count groups the digits of n in threes.
func Count(n int) string { return grouping.Sprint(n) }

// About writes a rough count or factor.
func About(x float64) string {
	switch {
	case !maths.Finite(x) || x < 9.95:
		return Digits(x, 2)
	case x >= 1e8:
		return shortExponent.Replace(strconv.FormatFloat(x, 'e', 1, 64))
	}
	return Count(int(math.Round(x)))
}

// Chance writes a probability as a percentage or, below 0.01%, as a power of ten.
func Chance(p float64, digits int) string {
	if !maths.Finite(p) || p != 0 && math.Abs(p) < 1e-4 {
		return Digits(p, digits)
	}
	return Percentage(p, digits)
}

// Percentage writes a fraction as a percentage, however small. A power of ten in a
// percentage is easily misread, so below 0.000001% it writes the fraction.
func Percentage(p float64, digits int) string {
	const least, small = 1e-8, 1e-4
	switch size := math.Abs(p); {
	case !maths.Finite(p) || 0 < size && size < least:
		return Digits(p, digits)
	case 0 < size && size < small:
		return decimals(100*p, digits) + "%"
	}
	return Digits(100*p, digits) + "%"
}

// Compact writes a rough count in few characters.
func Compact(x float64) string {
	if x >= 1e5 && maths.Finite(x) {
		return shortExponent.Replace(strconv.FormatFloat(x, 'e', 1, 64))
	}
	return About(x)
}

// Percent writes a share or a relative error.
func Percent(x float64) string {
	if !maths.Finite(x) {
		return None
	}
	if math.Abs(x) >= 1e3 {
		return shortExponent.Replace(strconv.FormatFloat(100*x, 'e', 0, 64)) + "%"
	}
	return Digits(100*x, 2) + "%"
}

// Signed puts a plus before a number that is not negative.
func Signed(number string) string {
	if number == None || strings.HasPrefix(number, "-") {
		return number
	}
	return "+" + number
}

// Precision is the number of digits that tells the ends of an interval apart.
func Precision(low, high float64) int {
	if !(high > low) {
		return 4
	}
	return int(min(max(math.Ceil(math.Log10(max(-low, high)/(high-low)))+1, 3), 9))
}

// Range writes an interval with Digits or Percentage.
func Range(low, high float64, write func(float64, int) string) string {
	if !maths.Finite(low) || !maths.Finite(high) {
		return None
	}
	digits := Precision(low, high)
	from, to := write(low, digits), write(high, digits)
	if from == to && low < high {
		return from + " ± " + Digits((high-low)/2, 1)
	}
	if strings.HasSuffix(to, "%") && strings.Contains(from, "e") && low > 0 {
		from = "0" // rounded outwards
	}
	from = strings.TrimSuffix(from, "%")
	if low < 0 {
		return from + " … " + to
	}
	return from + "–" + to
}

// Short rounds to four digits, and drops trailing zeros.
func Short(x float64) string { return Exact(Round(x, 4)) }

// Worth writes a rough number of runs.
func Worth(x float64) string { return About(Round(max(x, 1), 2)) }

// Risk writes an exact one, which is 0 only by underflow.
func Risk(x float64) string { return Either(x == 0, "<1e-300", Chance(x, 4)) }

// WithUnit puts the unit, if there is one, after a number.
func WithUnit(number, unit string) string {
	return number + When(unit != "" && number != None, " "+unit)
}

// Titled puts the unit, if there is one, after a name.
func Titled(name, unit string) string { return name + When(unit != "", " ("+unit+")") }
