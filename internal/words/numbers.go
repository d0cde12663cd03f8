package words

import (
	"math"
	"strconv"
	"strings"
)

// None stands for a value that does not exist.
const None = "–"

func exists(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

var shortExponent = strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e")

// Digits rounds x to significant digits, but never within its whole part.
func Digits(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case !exists(x):
		return None
	case x == 0:
		return "0"
	case size < 1e-3 || size >= 1e9:
		return shortExponent.Replace(strconv.FormatFloat(x, 'e', digits-1, 64))
	case size >= 999.5 && size >= math.Pow10(digits-1):
		return Count(int(math.Round(x)))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(size, 'e', digits-1, 64), 64)
	return strconv.FormatFloat(x, 'f', max(0, digits-1-int(math.Floor(math.Log10(rounded)+1e-12))), 64)
}

// Exact writes x in full, as a flag would take it, or nothing if it does not exist.
func Exact(x float64) string {
	if !exists(x) {
		return ""
	}
	if size := math.Abs(x); size >= 1e-4 && size < 1e16 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return shortExponent.Replace(strconv.FormatFloat(x, 'g', -1, 64))
}

// Count groups the digits of n in threes.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// About writes a rough count or factor.
func About(x float64) string {
	switch {
	case !exists(x) || x < 9.95:
		return Digits(x, 2)
	case x >= 1e7:
		return shortExponent.Replace(strconv.FormatFloat(x, 'e', 1, 64))
	}
	return Count(int(math.Round(x)))
}

// Chance writes a probability as a percentage or, below 0.01%, as a power of ten.
func Chance(p float64, digits int) string {
	if !exists(p) || p != 0 && math.Abs(p) < 1e-4 {
		return Digits(p, digits)
	}
	return Digits(100*p, digits) + "%"
}

// Percent writes a share or a relative error.
func Percent(x float64) string {
	if !exists(x) {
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

// Range writes an interval with Digits or Chance.
func Range(low, high float64, write func(float64, int) string) string {
	if !exists(low) || !exists(high) {
		return None
	}
	digits := Precision(low, high)
	from, to := write(low, digits), write(high, digits)
	if from == to && low < high {
		return from + " ± " + Digits((high-low)/2, 1)
	}
	if !strings.HasSuffix(from, "%") {
		to = Digits(high, digits) // one unit for both ends
	}
	if strings.HasSuffix(to, "%") || low == 0 {
		from = strings.TrimSuffix(from, "%")
	}
	if low < 0 {
		return from + " … " + to
	}
	return from + "–" + to
}
