package evidence

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

const (
	digitsSafeInFloat = 15
	// A FLOAT is fully described by 17 digits, but printf's %.18e writes 19.
	digitsPrintedOfFloat = 19
)

// significand strips the zeros around a number's digits. The number equals the digits
// of both results, joined, times ten to the power.
func significand(whole, fraction []byte, exponent int) (left, right []byte, power int) {
	right = trimZeros(fraction)
	left, power = whole, exponent-len(right)
	if len(right) == 0 {
		left = trimZeros(whole)
		power += len(whole) - len(left)
	}
	if left = trimLeadingZeros(left); len(left) == 0 {
		right = trimLeadingZeros(right)
	}
	if len(left)+len(right) == 0 {
		return nil, nil, 0
	}
	return left, right, power
}

// survivesFloat reports whether the nearest FLOAT, printed to as many significant digits
// as the number has, gives the number back.
func survivesFloat(whole, fraction []byte, exponent int) bool {
	const safePower = 290 // well inside a FLOAT's range
	left, right, power := significand(whole, fraction, exponent)
	count := len(left) + len(right)
	switch {
	case count <= digitsSafeInFloat && power > -safePower && power < safePower:
		return true
	case count > digitsPrintedOfFloat:
		return false
	}
	digits := appendDigits(appendDigits(0, left), right)
	return surelySurvives(digits, -power) || survivesByPrinting(digits, power, count)
}

func trimLeadingZeros(digits []byte) []byte {
	for len(digits) > 0 && digits[0] == '0' {
		digits = digits[1:]
	}
	return digits
}

// appendDigits extends a number with more digits.
func appendDigits(number uint64, digits []byte) uint64 {
	for ; len(digits) >= 8; digits = digits[8:] {
		number = number*1e8 + eightDigits(binary.LittleEndian.Uint64(digits))
	}
	for _, c := range digits {
		number = number*10 + uint64(c-'0')
	}
	return number
}

// eightDigits reads a word of digits, by joining neighbours into pairs, fours and then the eight.
func eightDigits(word uint64) uint64 {
	word = word & 0x0F0F0F0F0F0F0F0F * (10<<8 + 1) >> 8
	word = word & 0x00FF00FF00FF00FF * (100<<16 + 1) >> 16
	return word & 0x0000FFFF0000FFFF * (10_000<<32 + 1) >> 32
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// decimalSurvives is surelySurvives for the decimal of 16 to 24 digits that starts at a place in a
// window. Its path does not depend on the number's length, which is as random as the data.
func decimalSurvives(window *Window, start, whole, scale, exponent int) bool {
	beyond := uint(whole + scale - 16)
	if beyond > 8 || whole >= 8 {
		return false
	}
	beforePoint := uint64(1)<<(8*whole&63) - 1
	first := wordAt(window, start)&beforePoint | wordAt(window, start+1)&^beforePoint
	sixteen := eightDigits(first)*1e8 + eightDigits(wordAt(window, start+9))
	rest := eightDigits(wordAt(window, start+17) << (64 - 8*beyond))
	digits := sixteen*powersOfTen[beyond] + rest
	if sixteen >= powersOfTen[digitsPrintedOfFloat-beyond] {
		return false
	}
	return plainlySurvives(digits, scale-exponent) || surelySurvives(digits, scale-exponent)
}

// powersOfFive end where three times one would overflow an int64.
var powersOfFive = func() (powers [27]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

// reciprocals holds the first 64 bits of one over each power of five, and 0 past those.
var reciprocals = func() (first [len(powersOfFive) + 1]uint64) {
	for i := 1; i < len(powersOfFive); i++ {
		power := uint64(powersOfFive[i])
		first[i], _ = bits.Div64(1<<(bits.Len64(power)-1), 0, power)
	}
	return first
}()

// plainlySurvives is surelySurvives without a division, for nearly all numbers of up to 17 digits.
// It works out the number's first 64 bits. Those past a FLOAT's 53 are its distance from the nearest FLOAT.
func plainlySurvives(digits uint64, scale int) bool {
	const greatestError = 2
	reciprocal := reciprocals[min(uint(scale), uint(len(powersOfFive)))]
	zeros := bits.LeadingZeros64(digits | 1)
	number, _ := bits.Mul64(digits<<(zeros&63), reciprocal)
	kept := (54 - number>>63) & 63 // with a leading zero, if there is one
	distance := magnitude(int64(number<<kept) >> kept)
	halfOfLastDigit := int64(reciprocal >> 2 >> ((63 - zeros) & 63))
	return distance+greatestError < halfOfLastDigit
}

// surelySurvives answers for digits/10^scale in a few steps, because files of printed floats ask
// about every value. It leaves a rare case, and every loss, to survivesByPrinting.
//
// Measured in the gap between neighbouring FLOATs, the number is digits*2^shift/5^scale. Dividing
// as FLOATs misses that by at most three gaps, so the remainder is exact though its terms overflow.
// The number survives if that FLOAT or the next is within half a unit of its last digit.
func surelySurvives(digits uint64, scale int) bool {
	const mantissaBits, exponentBias = 52, 1023
	if uint(scale) >= uint(len(powersOfFive)) {
		return false
	}
	divisor := powersOfFive[scale]
	quotient := math.Float64bits(float64(digits) / float64(divisor))
	shift := mantissaBits + exponentBias - quotient>>mantissaBits
	if shift > 62 {
		return false
	}
	gaps := quotient&(1<<mantissaBits-1) | 1<<mantissaBits
	remainder := magnitude(int64(digits<<shift) - int64(gaps)*divisor)
	return min(remainder, magnitude(remainder-divisor)) < 1<<shift>>1
}

func magnitude(n int64) int64 { return max(n, -n) }

func survivesByPrinting(digits uint64, power, count int) bool {
	written := strconv.FormatUint(digits, 10)
	value, err := strconv.ParseFloat(written+"e"+strconv.Itoa(power), 64)
	if err != nil || value == 0 {
		return false
	}
	// At a power of two, the shortest digits that programs print may not be the nearest.
	return printsAs(value, count-1, written) || printsAs(value, -1, written)
}

func printsAs(value float64, precision int, digits string) bool {
	var buffer [32]byte
	printed, _, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], value, 'e', precision, 64), []byte("e"))
	return printed[0] == digits[0] && string(printed[min(2, len(printed)):]) == digits[1:]
}
