package evidence

import (
	"encoding/binary"
	"math/bits"
)

// Printed floats, ids and network addresses are common, but no Shape holds them. This file tells
// when one would add nothing to a node but a count. Any doubt is left to the complete rules.

// LowestInID is above quotes, line ends and the commonest delimiters.
const LowestInID = '-'

// HasID is HasWord for the UUID or hash of that length that a window starts with. It also checks that no byte is below LowestInID.
func (n *Node) HasID(window *Window, length int) bool {
	if length < shortestID || length > min(n.Length.N, len(window)) || !n.Clues.Has(NoDash) {
		return false
	}
	tooLow := func(at int) uint64 { return binary.LittleEndian.Uint64(window[at:]) - LowestInID*everyByte }
	flags := tooLow(0) | tooLow(8) | tooLow(16) | tooLow(24) | tooLow(length-8)
	for at := shortestID; at < length-8; at += 8 {
		flags |= tooLow(at)
	}
	return flags&highBits == 0 && isID(window[:])
}

// KnownFloat returns the length of the number such as -0.8414709848078965 or 1.234567e+02 that
// a window starts with, if such a cell would add nothing but a count, and otherwise 0.
func (n *Node) KnownFloat(window *Window) int {
	sign := oneIf(window[0] == '-')
	point, end := pointAndEnd(window, sign)
	whole, scale := point-sign, end-point-1
	zeroPadded := oneIf(window[sign] == '0') & oneIf(whole > 1)
	if point == 8 || window[point&7] != '.' || whole == 0 || zeroPadded != 0 {
		return 0
	}

	length, form, exponent := end, PointDecimal, 0
	if window[length&63]|0x20 == 'e' {
		exponent, form = exponentAt(window, length), Exponent
		length += len("e+02")
	}
	const mayBeThousands = 3
	if scale <= mayBeThousands || (form|Negative*Forms(sign))&^n.Forms != 0 || !n.Clues.Has(Quantity) {
		return 0
	}
	if length > n.Length.N || whole+exponent > n.Point.Whole.N || scale-exponent > n.Point.Scale.N {
		return 0
	}
	if whole+scale > digitsSafeInFloat && !n.Forms.Has(LostInFloat) && !decimalSurvives(window, sign, whole, scale, exponent) {
		return 0
	}
	return length
}

// pointAndEnd finds the first two bytes after the sign that are no digits, the first within one word.
// It reads only at fixed places, so that the next cell's place is known soon.
func pointAndEnd(window *Window, sign int) (point, end int) {
	others := nonDigits(wordAt(window, 0)) &^ (uint64(sign) << 7)
	point = bits.TrailingZeros64(others) >> 3
	if later := others & (others - 1); later != 0 {
		return point, bits.TrailingZeros64(later) >> 3
	}
	if second := nonDigits(wordAt(window, 8)); second != 0 {
		return point, 8 + bits.TrailingZeros64(second)>>3
	}
	return point, 16 + moreDigits(window, 8)
}

// exponentAt reads one such as e+02, and returns more than any node has for another.
func exponentAt(window *Window, at int) int {
	sign, digits := window[at+1], twoDigits(window[:], at+2)
	if oneIf(sign == '+')|oneIf(sign == '-') == 0 || digits > 99 {
		return 1 << 30
	}
	return digits * (1 - 2*oneIf(sign == '-'))
}

// KnownAddress is KnownFloat for an address such as 10.0.0.1. That is a Word, unless its dots may be those of thousands.
func (n *Node) KnownAddress(window *Window) (length int, isWord bool) {
	const pastLongest = 1 << len("255.255.255.255,")
	ends := byteFlags(nonDigits(wordAt(window, 0))) | byteFlags(nonDigits(wordAt(window, 8)))<<8 | 15*pastLongest
	first, ends := takeLowest(ends)
	second, ends := takeLowest(ends)
	third, ends := takeLowest(ends)
	length, _ = takeLowest(ends)
	dotted := window[first] == '.' && window[second] == '.' && window[third] == '.'
	if !dotted || first == 0 || length == third+1 || length > min(n.Length.N, len("255.255.255.255")) {
		return 0, false
	}
	if oneIf(second == first+4)&oneIf(third == first+8)&oneIf(length == first+12) == 0 {
		return length * oneIf(n.Clues.Has(Garbled)), true
	}
	leads := first < 3 && window[0] != '0' || first == 3 && isLongOctet(window, 0)
	follows := isLongOctet(window, first+1) && isLongOctet(window, second+1) && isLongOctet(window, third+1)
	if leads && follows && n.Forms.Has(DottedQuad) && length-len("...") <= n.Comma.Whole.N {
		return length, false
	}
	return 0, false
}

// isLongOctet reports whether three digits are from 100 to 255, by comparing them as text.
func isLongOctet(window *Window, at int) bool {
	const least, most = '1'<<16 | '0'<<8 | '0', '2'<<16 | '5'<<8 | '5'
	return bits.ReverseBytes64(wordAt(window, at))>>40-least <= most-least
}

// byteFlags gathers the high bits of a word's bytes into the eight lowest.
func byteFlags(word uint64) uint64 { return word * 0x0002040810204081 >> 56 }

func takeLowest(flags uint64) (place int, rest uint64) {
	return bits.TrailingZeros64(flags) & 31, flags & (flags - 1)
}
