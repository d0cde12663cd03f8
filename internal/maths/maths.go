// Package maths holds the small tools that the samplers share: random streams, and mixtures of normal distributions.
package maths

import (
	"encoding/binary"
	"math/rand/v2"
)

// Stream returns the generator for one numbered part of one purpose (a name of
// up to 16 bytes). Streams that differ in any argument are independent.
func Stream(seed uint64, purpose string, part int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(part))
	copy(key[16:], purpose)
	mixer := rand.NewChaCha8(key)
	return rand.New(rand.NewPCG(mixer.Uint64(), mixer.Uint64()))
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return x-x == 0 }
