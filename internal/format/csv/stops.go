package csv

import (
	"encoding/binary"
	"math/bits"
)

const (
	everyByte = 0x0101010101010101
	highBits  = 0x80 * everyByte
)

// stops sets the high bit of the first byte that may end a bare field: the one that fills
// delimiters, or any up to CR. Later bits may be set by mistake.
func stops(word, delimiters uint64) uint64 {
	other := word ^ delimiters
	return ((other-everyByte)&^other | (word-('\r'+1)*everyByte)&^word) & highBits
}

// nextStop finds the first such byte from pos on, 16 bytes at a time, or returns len(data).
func nextStop(data []byte, pos int, delimiters uint64) int {
	for ; len(data)-pos >= 16; pos += 16 {
		block := (*[16]byte)(data[pos : pos+16])
		first := stops(binary.LittleEndian.Uint64(block[:]), delimiters)
		second := stops(binary.LittleEndian.Uint64(block[8:]), delimiters)
		if first|second != 0 {
			at, later := bits.TrailingZeros64(first), bits.TrailingZeros64(second)
			return pos + (at+later&-(at>>6))>>3 // later counts only if at is 64
		}
	}
	for pos < len(data) && data[pos] > '\r' && data[pos] != byte(delimiters) {
		pos++
	}
	return pos
}

// equal sets the high bit of the first byte that two words share. Later bits may be set by mistake.
func equal(word, other uint64) uint64 {
	word ^= other
	return (word - everyByte) &^ word & highBits
}

// throughFlagOf16 counts the bytes of two words up to and including the first with its high bit set, or all of them.
// No other bits may be set. Taking 1 away borrows from just those bytes, and a product adds up their lowest bits.
func throughFlagOf16(a, b uint64) int {
	a, borrow := bits.Sub64(a, 1, 0)
	b, _ = bits.Sub64(b, 0, borrow)
	return int((a&everyByte + b&everyByte) * everyByte >> 56)
}

// throughFlagOf32 is the same for four words.
func throughFlagOf32(a, b, c, d uint64) int {
	a, borrow := bits.Sub64(a, 1, 0)
	b, borrow = bits.Sub64(b, 0, borrow)
	c, borrow = bits.Sub64(c, 0, borrow)
	d, _ = bits.Sub64(d, 0, borrow)
	return int((a&everyByte + b&everyByte + c&everyByte + d&everyByte) * everyByte >> 56)
}

// oneIf compiles to no branch, which matters where the outcome is as random as the data.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
