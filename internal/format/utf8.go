package format

import (
	"encoding/binary"
	"unicode/utf8"

	vectorized "github.com/segmentio/asm/utf8"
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

// ValidUTF8 answers as the standard library does, many times faster on long text that is not all ASCII.
func ValidUTF8(text []byte) bool { return vectorized.Valid(text) }
