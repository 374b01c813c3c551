package format

import (
	"encoding/binary"
	"unicode/utf8"
)

const highBits = 0x8080808080808080

// asciiLength counts the ASCII bytes that a text starts with.
func asciiLength(text []byte) int {
	const block = 32
	at := 0
	for ; at <= len(text)-block; at += block {
		b := (*[block]byte)(text[at : at+block])
		if (word(b[:])|word(b[8:])|word(b[16:])|word(b[24:]))&highBits != 0 {
			break
		}
	}
	for at < len(text) && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}

func word(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }

// ValidUTF8 answers as utf8.Valid does, several times faster on text that mixes scripts,
// because it does not branch on each character's length.
func ValidUTF8(text []byte) bool {
	state := uint64(betweenCharacters)
	if len(text) >= pageSize {
		state, text = followPages(text[asciiLength(text):])
	}
	return follow(state, text) == betweenCharacters
}

// follow runs a state machine in which each state is a bit offset: shifting a byte's row of
// utf8Steps by the state leaves the next state in the low six bits.
func follow(state uint64, text []byte) uint64 {
	const stateMask = 63
	for ; len(text) > 4; text = text[4:] {
		state = utf8Steps[text[0]] >> (state & stateMask)
		state = utf8Steps[text[1]] >> (state & stateMask)
		state = utf8Steps[text[2]] >> (state & stateMask)
		state = utf8Steps[text[3]] >> (state & stateMask)
	}
	for _, c := range text {
		state = utf8Steps[c] >> (state & stateMask)
	}
	return state & stateMask
}

const pageSize = 1 << 10

// page has room for a block past its end, which spares the checks of bounds.
type page [pageSize + blockSize]byte

const blockSize = 32

// followPages leaves out the ASCII that comes after an ASCII byte, which changes no state: first blocks of it, and then words.
// It does so without a branch, since an accent here and there would defeat the prediction of one.
func followPages(text []byte) (state uint64, rest []byte) {
	var blocks, words page
	for state = betweenCharacters; len(text) >= pageSize; text = text[pageSize:] {
		var unfinished uint64
		if state != betweenCharacters {
			unfinished = highBits
		}
		state = follow(state, words.keepWords(blocks.keepBlocks((*[pageSize]byte)(text), unfinished), unfinished))
	}
	return state, text
}

func (kept *page) keepBlocks(text *[pageSize]byte, lastByte uint64) []byte {
	length := 0
	for at := 0; at <= pageSize-blockSize; at += blockSize {
		block, place := (*[blockSize]byte)(text[at:at+blockSize]), length&(pageSize-1)
		// Halves are copied without a call.
		*(*[blockSize / 2]byte)(kept[place : place+blockSize/2]) = [blockSize / 2]byte(block[:])
		*(*[blockSize / 2]byte)(kept[place+blockSize/2 : place+blockSize]) = [blockSize / 2]byte(block[blockSize/2:])
		last := word(block[24:])
		if (word(block[:])|word(block[8:])|word(block[16:])|last|lastByte)&highBits != 0 {
			length += blockSize
		}
		lastByte = last >> 56
	}
	return kept[:length]
}

func (kept *page) keepWords(text []byte, lastByte uint64) []byte {
	length := 0
	for at := 0; at <= len(text)-8; at += 8 {
		next, place := word(text[at:at+8]), length&(pageSize-1)
		binary.LittleEndian.PutUint64(kept[place:place+8], next)
		if (next|lastByte)&highBits != 0 {
			length += 8
		}
		lastByte = next >> 56
	}
	return kept[:length]
}

// State 0 means invalid, and is never left.
const (
	betweenCharacters = 6 * (iota + 1)
	oneMore
	twoMore
	threeMore
	afterE0
	afterED
	afterF0
	afterF4
)

// utf8Steps is the syntax in section 4 of RFC 3629.
var utf8Steps = func() (steps [256]uint64) {
	for _, rule := range []struct{ from, first, last, to uint64 }{
		{betweenCharacters, 0x00, 0x7F, betweenCharacters},
		{betweenCharacters, 0xC2, 0xDF, oneMore},
		{betweenCharacters, 0xE0, 0xE0, afterE0},
		{betweenCharacters, 0xE1, 0xEC, twoMore},
		{betweenCharacters, 0xED, 0xED, afterED},
		{betweenCharacters, 0xEE, 0xEF, twoMore},
		{betweenCharacters, 0xF0, 0xF0, afterF0},
		{betweenCharacters, 0xF1, 0xF3, threeMore},
		{betweenCharacters, 0xF4, 0xF4, afterF4},
		{afterE0, 0xA0, 0xBF, oneMore},
		{afterED, 0x80, 0x9F, oneMore},
		{afterF0, 0x90, 0xBF, twoMore},
		{afterF4, 0x80, 0x8F, twoMore},
		{threeMore, 0x80, 0xBF, twoMore},
		{twoMore, 0x80, 0xBF, oneMore},
		{oneMore, 0x80, 0xBF, betweenCharacters},
	} {
		for c := rule.first; c <= rule.last; c++ {
			steps[c] |= rule.to << rule.from
		}
	}
	return steps
}()
