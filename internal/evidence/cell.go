package evidence

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"terraform-provider-inferred/internal/spelling"
)

// Cell records a CSV field's text, after unquoting.
func (n *Node) Cell(text []byte, line int64) {
	n.text(text, 0, line)
	if !n.Clues.Has(Quantity) {
		n.keepDecimal(text)
	}
}

// String records a JSON string's text, after unescaping.
func (n *Node) String(text []byte, line int64) {
	n.text(text, Quoted, line)
}

// FormOf classifies one CSV field's text.
func FormOf(text []byte) Forms {
	var n Node
	n.text(text, 0, 0)
	return n.Forms
}

// text records one value, adding quoted to the forms of a number or boolean.
func (n *Node) text(text []byte, quoted Forms, line int64) {
	switch {
	case isPlainWord(text):
		if len(text) > n.Length.N {
			n.Length.Raise(countCharacters(text), line)
		}
		n.Count++
		n.Words++
		n.Clues |= NoDash
		n.Mark(Word, line)
	case len(text) == 0 || cap(text) < commonWindow ||
		n.commonNumber((*[commonWindow]byte)(text[:commonWindow]), len(text), quoted, line) == 0:
		n.anyText(text, quoted, line)
	}
}

func (n *Node) anyText(text []byte, quoted Forms, line int64) {
	if len(text) > n.Length.N {
		n.Length.Raise(countCharacters(text), line)
	}
	forms := n.classify(text, line)
	if forms == Word {
		n.Clues |= wordClues(text)
	}
	if forms.Has(Texts) {
		n.Words++
	} else if forms.Has(Numbers | Boolean) {
		forms |= quoted
	}
	n.Observe(forms, line)
}

// classify returns the forms of a text, and records the sizes of a number or time.
func (n *Node) classify(text []byte, line int64) Forms {
	if len(text) == 0 {
		return Empty
	}
	first, last := text[0], text[len(text)-1]
	if isPadding(first) || isPadding(last) {
		return n.padded(text, line)
	}
	if !isDigit(first) && first != '-' && first != '+' && first != '.' {
		return n.word(text, line)
	}
	if isDigitLedWord(text) {
		if forms := n.spelledTime(text, line); forms != 0 {
			return forms
		}
		return cmp.Or(n.amount(text, line), Word)
	}
	if forms := n.isoDate(text, line); forms != 0 {
		return forms
	}
	if forms := n.plainNumber(text, line); forms != 0 {
		return forms
	}
	return n.otherSpelling(text, line)
}

func isPadding(c byte) bool { return c == ' ' || c == '\t' }

// padded classifies text with spaces or tabs around it.
func (n *Node) padded(text []byte, line int64) Forms {
	const fewestDigitsOfID = 9
	value := bytes.Trim(text, spelling.Padding)
	hasTab := len(value) < len(bytes.Trim(text, " "))
	switch {
	case !hasTab:
	case len(value) >= fewestDigitsOfID && skipDigits(value, 0) == len(value):
		return Code // the tab is there to keep it text
	case keyword(value) != 0:
		return Word
	}
	forms := n.classify(value, line)
	if forms.Has(Texts) {
		return forms
	}
	if hasTab {
		n.Clues |= Tabbed
	}
	return forms | Padded
}

// isDigitLedWord spares hashes and street addresses the search for a plain number, which has no
// letter after its first digits but an e or a short unit.
func isDigitLedWord(text []byte) bool {
	digits := skipDigits(text, 0)
	rest := text[digits:]
	if digits == 0 || len(rest) == 0 {
		return false
	}
	if rest[0] == ' ' {
		return len(rest) > spelling.LongestUnit+1 && isLetter(rest[1])
	}
	return isLetter(rest[0]) && rest[0]|0x20 != 'e'
}

// isDottedWord spares most network addresses and versions any search: four groups of digits
// are no date, and are thousands only if the last three have three digits each.
func isDottedWord(text []byte) bool {
	if len(text) > len("255.255.255.255") || text[len(text)-1] == '.' {
		return false
	}
	dots, others := 0, 0
	for _, c := range text {
		dots += oneIf(c == '.')
		others += oneIf(!isDigit(c))
	}
	last := len(text) - len(".000.000.000")
	return dots == 3 && others == dots && (last < 0 || text[last] != '.' || text[last+4] != '.' || text[last+8] != '.')
}

// otherSpelling classifies text that starts like a number but is no plain number or ISO date.
func (n *Node) otherSpelling(text []byte, line int64) Forms {
	if isDottedWord(text) {
		return Word
	}
	if forms := n.spelledTime(text, line); forms != 0 {
		return forms
	}
	if forms := n.separatedNumber(text, line); forms != 0 {
		return forms
	}
	if forms := n.amount(text, line); forms != 0 {
		return forms
	}
	switch {
	case (text[0] == '-' || text[0] == '+') && keyword(text[1:]) == NonFinite:
		return NonFinite
	case string(text) == spelling.DoubleDash:
		n.Clues |= DoubleDash
		return NullToken
	case isMeasure(text):
		return Measure
	}
	return Word
}

// word classifies text that does not start like a number.
func (n *Node) word(text []byte, line int64) Forms {
	if forms := keyword(text); forms != 0 {
		return forms
	}
	if forms := n.spelledTime(text, line); forms != 0 {
		return forms
	}
	if forms := n.amount(text, line); forms != 0 {
		return forms
	}
	if hasCurrencySign(text) {
		return Measure
	}
	return Word
}

// keyword recognises booleans, flags, null tokens and non-finite numbers in any letter case.
func keyword(text []byte) Forms {
	if len(text) == 0 {
		return 0
	}
	for _, k := range keywords[text[0]%32] {
		if len(text) == len(k.word) && bytes.EqualFold(text, k.word) {
			return k.forms
		}
	}
	return 0
}

type keywordForm struct {
	word  []byte
	forms Forms
}

// keywords are filed under their first letter, in either case.
var keywords, longestKeyword = func() (filed [32][]keywordForm, longest int) {
	lists := map[Forms][]string{Boolean: spelling.Booleans, Flag: spelling.Flags, NullToken: spelling.NullTokens, NonFinite: spelling.NonFinite}
	for forms, words := range lists {
		for _, word := range words {
			filed[word[0]%32] = append(filed[word[0]%32], keywordForm{[]byte(word), forms})
			longest = max(longest, len(word))
		}
	}
	return filed, longest
}()

func hasCurrencySign(text []byte) bool {
	if startsWord[text[0]] {
		return false
	}
	sign, size := utf8.DecodeRune(text)
	if !strings.ContainsRune(spelling.Currencies, sign) {
		return false
	}
	amount := bytes.TrimLeft(text[size:], " -")
	return len(amount) > 0 && isDigit(amount[0]) && isDigit(amount[len(amount)-1])
}

// isMeasure reports whether text is a number followed by %, a currency sign or a short unit.
func isMeasure(text []byte) bool {
	if text[0] == '-' || text[0] == '+' {
		if text = text[1:]; len(text) > 0 && hasCurrencySign(text) {
			return true
		}
	}
	end := 0
	for end < len(text) && (isDigit(text[end]) || text[end] == '.' || text[end] == ',') {
		end++
	}
	unit := text[end:]
	if end == 0 || len(unit) == 0 || len(unit) > spelling.LongestUnit+1 || bytes.ContainsAny(unit, "0123456789") {
		return false
	}
	return unit[0] >= utf8.RuneSelf || strings.IndexByte(spelling.UnitStarts, unit[0]) >= 0
}

// countCharacters counts the bytes of valid UTF-8 that start a character, eight at a time.
func countCharacters(text []byte) int {
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		count -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for _, c := range text {
		if c&0xC0 == 0x80 {
			count--
		}
	}
	return count
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// skipDigits returns the index of the first byte from i on that is no digit.
func skipDigits(text []byte, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// trimZeros drops a fraction's trailing zeros.
func trimZeros(fraction []byte) []byte {
	for len(fraction) > 0 && fraction[len(fraction)-1] == '0' {
		fraction = fraction[:len(fraction)-1]
	}
	return fraction
}
