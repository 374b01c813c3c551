package evidence

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"terraform-provider-inferred/internal/spelling"
)

// Most values are plain numbers or plain words. This file recognises those with few
// branches, and leaves every other value to the complete rules, with which it agrees.

const (
	// commonDigits is the longest run of digits that commonNumber reads.
	commonDigits = 18
	// commonWindow is how many bytes it may look at, whatever the number's length.
	commonWindow = 64
)

const (
	everyByte = 0x0101010101010101
	highBits  = 0x80 * everyByte
)

// wordAt reads eight bytes from a place in the first half of a window.
func wordAt(window *Window, i int) uint64 {
	i &= commonWindow/2 - 1
	return binary.LittleEndian.Uint64(window[i : i+8])
}

// nonDigits sets the high bit of each byte of a word that is no digit. Those after one beyond ASCII may be set by mistake.
func nonDigits(word uint64) uint64 {
	word ^= '0' * everyByte
	return (word + (0x80-10)*everyByte | word) & highBits
}

// digitsInWord counts the digits that a little-endian word starts with.
func digitsInWord(word uint64) int { return bits.TrailingZeros64(nonDigits(word)) >> 3 }

// moreDigits counts up to 16 digits after the eight at window[i:].
func moreDigits(window *Window, i int) int {
	i &= commonWindow/2 - 1
	second := nonDigits(binary.LittleEndian.Uint64(window[i+8 : i+16]))
	ending, before := nonDigits(binary.LittleEndian.Uint64(window[i+16:i+24])), 8
	if second != 0 {
		ending, before = second, 0
	}
	return before + bits.TrailingZeros64(ending)>>3
}

// commonNumber records the number such as -12 or 3.50 that a window starts with, and returns
// its length. For any other text it records nothing and returns 0. If want is not 0, the
// number is all of a text of that length, and gets the marks in quoted.
func (n *Node) commonNumber(window *Window, want int, quoted Forms, line int64) int {
	sign := oneIf(window[0] == '-')
	whole, first := digitsInWord(wordAt(window, sign)), window[sign]
	if whole == 8 {
		whole += moreDigits(window, sign)
	}
	length, scale := sign+whole, 0
	point := window[length&31] == '.'
	if point {
		if scale = digitsInWord(wordAt(window, length+1)); scale == 8 {
			scale += moreDigits(window, length+1)
		}
		length += 1 + scale
	}
	if uint(whole-1) >= commonDigits || oneIf(first == '0')&oneIf(whole > 1) != 0 || point && uint(scale-1) >= commonDigits+2 ||
		want != 0 && (length != want || scale == 3) || window[length&63]|0x20 == 'e' {
		return 0
	}

	forms := quoted | Negative*Forms(sign)
	switch {
	case point:
		forms |= PointDecimal
		if !n.Forms.Has(Respelled) && want == 0 && window[(length-1)&63] == '0' {
			forms |= Respelled
		}
		n.Point.Whole.Raise(whole, line)
		if scale > n.Point.Scale.N {
			n.Point.measureScale(window[length-scale:length], line)
		}
	case sign&oneIf(first == '0') != 0:
		return 0 // -0
	case whole == len("YYYYMMDD") && sign == 0 && isCompactDate(window[:]):
		forms |= CompactDate
		n.IntegerDigits.Raise(whole, line)
	default:
		forms |= [2]Forms{Integer, Bit}[oneIf(length == 1)&oneIf(first <= '1')]
		n.IntegerDigits.Raise(whole, line)
	}
	if whole+scale > digitsSafeInFloat && !n.Forms.Has(LostInFloat) && !decimalSurvives(window, sign, whole, scale, 0) &&
		!survivesFloat(window[sign:sign+whole], window[length-scale:length], 0) {
		forms |= LostInFloat
	}
	n.Length.Raise(length, line)
	n.Count++
	n.Mark(forms, line)
	return length
}

// oneIf compiles to no branch, which matters where the outcome is as random as the data.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// isPlainWord reports whether a glance shows a text to be a Word: for most, their first three bytes do.
func isPlainWord(text []byte) bool {
	var opens bool
	switch len(text) {
	case 0:
		return false
	case 1:
		opens = OpensWord(text[0], ' ', ' ')
	case 2:
		opens = OpensWord(text[0], text[1], ' ')
	default:
		opens = OpensWord(text[0], text[1], text[2])
	}
	return opens || startsWord[text[0]] && endsLikeProse(text) || len(text) >= shortestID && isID(text)
}

// OpensWord reports whether every text that starts with these bytes is a Word. Spaces stand for its end.
func OpensWord(a, b, c byte) bool { return ordinaryStarts[a][b%32]&(1<<(c%32)) != 0 }

const shortestID = 32

// isID recognises UUIDs and hashes. In its first 24 bytes, a timestamp of that length has a
// space or a colon, and a number at most one letter.
func isID(text []byte) bool {
	const letterBits = 0x40 * everyByte
	start := (*[24]byte)(text)
	a, b, c := binary.LittleEndian.Uint64(start[:]), binary.LittleEndian.Uint64(start[8:]), binary.LittleEndian.Uint64(start[16:])
	letters := a&letterBits | b&letterBits>>1 | c&letterBits>>2
	return letters&(letters-1) != 0 && (breaksID(a)|breaksID(b)|breaksID(c))&highBits == 0
}

// breaksID sets a high bit for a colon, for any byte that is not ASCII, and for those up to $.
func breaksID(word uint64) uint64 {
	return word | ((word ^ ':'*everyByte) - everyByte) | (word - ('$'+1)*everyByte)
}

// endsLikeProse reports whether text is too long for a keyword, and ends as no date, time or amount does.
func endsLikeProse(text []byte) bool {
	last := text[len(text)-1]
	return oneIf(len(text) > longestKeyword)&oneIf(endsProse[last]) != 0
}

var endsProse = func() (ends [256]bool) {
	for c := range ends {
		ends[c] = !spelling.MayEndNamedMoment(byte(c))
	}
	for _, ending := range ")Rr" + spelling.Padding + spelling.Minuses + spelling.Gaps {
		encoded := string(ending)
		ends[encoded[len(encoded)-1]] = false
	}
	return ends
}()

// startsWord leaves out digits, signs, spaces, parentheses and the first bytes of currency signs.
var startsWord = func() (starts [256]bool) {
	for c := range starts {
		starts[c] = isLetter(byte(c)) || strings.IndexByte(`"#/<@[_{`, byte(c)) >= 0 || c > 0xC2
	}
	for i := range spelling.Currencies {
		starts[spelling.Currencies[i]] = false
	}
	return starts
}()

// startSet has a bit for the first three bytes of a text. It ignores letter case. Other bytes after
// the first fall together with letters, which only sends a few more texts to the complete rules.
type startSet [256][32]uint32

// remove takes the first three bytes of a text.
func (set *startSet) remove(a, b, c byte) {
	const lowerCase = 0x20
	set[a][b%32] &^= 1 << (c % 32)
	set[a^lowerCase][b%32] &^= 1 << (c % 32)
}

func (set *startSet) removeWord(word string) {
	word += "  "
	set.remove(word[0], word[1], word[2])
}

// removeAmounts takes how the amounts start that have a unit first.
func (set *startSet) removeAmounts(unit string) {
	const following = "0123456789(+" + spelling.Separators + spelling.Minuses + spelling.Gaps
	for i := range len(following) {
		switch len(unit) {
		case 1:
			set.removeAmounts(unit + following[i:i+1])
		case 2:
			set.remove(unit[0], unit[1], following[i])
		default:
			set.removeWord(unit)
			return
		}
	}
}

// ordinaryStarts holds those whose first byte is in startsWord, except how keywords, calendar names and units start.
var ordinaryStarts = func() *startSet {
	set := &startSet{}
	for first := range set {
		for second := range set[first] {
			set[first][second] = math.MaxUint32 * uint32(oneIf(startsWord[first]))
		}
	}
	for _, filed := range keywords {
		for _, k := range filed {
			set.removeWord(string(k.word))
		}
	}
	for _, name := range spelling.LeadingWords() {
		set.removeWord(name)
	}
	for _, unit := range spelling.Units() {
		set.removeAmounts(unit)
	}
	return set
}()
