// Package ident turns a scenario, with all that it takes to replay it, into a
// short ID and back.
package ident

import (
	"bytes"
	"encoding/base32"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/brakerisk/brakerisk/internal/words"
)

// A scenario ID is "b1" and, in base 32, a bit mask, the fields that the mask
// names, and a CRC-32. Users keep IDs, so nothing in this file may change for
// version 1: a new layout takes a new prefix. docs/formats.md has the details.
const idPrefix = "b1"

const tuned = "tuned"

var (
	idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)
	idMethods  = []string{"biased", tuned, "random"}
)

// idField is left out of an ID when it has its usual value. These values are
// part of the format, and do not follow the program's defaults.
type idField struct {
	value *float64
	usual float64
}

// idCounts holds the whole numbers of an Origin while they are coded.
type idCounts struct{ draw, seed, method float64 }

func (o *Origin) idFields(c *idCounts) []idField {
	prior := &o.Prior
	return []idField{
		{&o.Gap, 0}, {&o.Speed, 0}, {&c.draw, 1}, {&c.seed, 1}, {&c.method, 0},
		{&o.Car.Reaction, 1.1}, {&o.Car.Mu, 0.7}, {&o.Car.Gravity, 9.81},
		{&prior.GapMin, 15}, {&prior.GapScale, 25}, {&prior.SpeedSD, 6},
		{&o.Biased.GapScale, 5}, {&o.Biased.SpeedMean, 8}, {&o.Biased.SpeedSD, 6},
		{&o.Shift[0], 0}, {&o.Shift[1], 0}, {&o.PriorShare, 0.05},
	}
}

// ID writes the origin as text.
func (o Origin) ID() string {
	if o.Method != tuned {
		o.PriorShare = 0.05
	}
	var mask uint64
	var numbers []byte
	for i, f := range o.idFields(&idCounts{float64(o.Draw), float64(o.Seed), float64(slices.Index(idMethods, o.Method))}) {
		if *f.value != f.usual {
			mask, numbers = mask|1<<i, appendDecimal(numbers, *f.value)
		}
	}
	body := append(binary.AppendUvarint(nil, mask), numbers...)
	return idPrefix + idEncoding.EncodeToString(binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body)))
}

// appendDecimal writes the shortest digits that give x back, and their power of ten.
func appendDecimal(to []byte, x float64) []byte {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', -1, 64), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits, _ := strconv.ParseInt(whole+fraction, 10, 64)
	exponent, _ := strconv.Atoi(power)
	return binary.AppendVarint(binary.AppendVarint(to, digits), int64(exponent-len(fraction)))
}

// Parse reads an ID in either letter case.
func Parse(text string) (Origin, error) {
	id := strings.ToLower(strings.TrimSpace(text))
	body, _ := idEncoding.DecodeString(strings.TrimPrefix(id, idPrefix))
	var o Origin
	var c idCounts
	reader := bytes.NewReader(body)
	mask, _ := binary.ReadUvarint(reader)
	for i, f := range o.idFields(&c) {
		*f.value = f.usual
		if mask>>i&1 == 1 {
			digits, _ := binary.ReadVarint(reader)
			exponent, _ := binary.ReadVarint(reader)
			*f.value, _ = strconv.ParseFloat(strconv.FormatInt(digits, 10)+"e"+strconv.FormatInt(exponent, 10), 64)
		}
	}
	o.Draw, o.Seed, o.Biased.GapMin = int(c.draw), uint64(c.seed), o.Prior.GapMin
	if c.method >= 0 && c.method < float64(len(idMethods)) {
		o.Method = idMethods[int(c.method)]
	}
	// Writing it again checks everything at once: prefix, length, spelling and CRC.
	if o.Method == "" || o.ID() != id || !o.plausible() {
		return Origin{}, words.New("{1} is no scenario ID: it is mistyped, cut short, or from a newer brakerisk", strconv.Quote(text))
	}
	return o, nil
}

func (o Origin) plausible() bool {
	return min(o.Car.Mu, o.Car.Gravity) >= 1e-9 && min(o.Car.Reaction, o.Gap, o.Speed) >= 0 && math.Abs(o.Car.Margin(o.Scenario)) < 1e100
}
