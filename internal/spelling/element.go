package spelling

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Role is what an element says about a date or time.
type Role uint8

// The roles.
const (
	Filler Role = iota // punctuation, a weekday, AM or PM
	Year
	Month
	Day
	DayOrMonth
	Hour
	Sixtieth // a minute or a second
	Fraction
	Zone
	roles
)

// Element is one piece of a layout: a number, a name or literal text.
type Element struct {
	Role        Role
	Least, Most int // values of a number

	name, format string // in a layout, and in Snowflake
	valid        string // regular expression for just the valid texts, in lower case
	shape        string // regular expression for what Snowflake reads; it refuses the invalid ones itself
	first, last  string // the bytes that it may start and end with

	fewestDigits, mostDigits int
	signed                   bool
	words                    []word
	literal                  string
}

type word struct {
	text  string
	value int
}

const anyDigit = "0123456789"

func number(name string, role Role, fewestDigits, least, most int, valid string) *Element {
	e := &Element{name: name, format: name, Role: role, Least: least, Most: most, valid: valid, first: anyDigit, last: anyDigit}
	e.fewestDigits, e.mostDigits = fewestDigits, len(strconv.Itoa(most))
	e.shape = fmt.Sprintf("[0-9]{%d}", e.mostDigits)
	if fewestDigits < e.mostDigits {
		e.shape = fmt.Sprintf("[0-9]{%d,%d}", fewestDigits, e.mostDigits)
	}
	return e
}

func (e *Element) writtenAs(format string) *Element {
	e.format = format
	return e
}

func (e *Element) withSign() *Element {
	e.signed, e.first, e.valid, e.shape = true, "-+", "[-+]"+e.valid, "[-+]"+e.shape
	return e
}

// names takes the words for 1, 2 and so on. Those for one value are joined by |, the longest first.
func names(name string, role Role, shape, list string) *Element {
	e := &Element{name: name, format: name, Role: role, shape: shape, valid: anyOf(strings.Fields(list)...)}
	for i, texts := range strings.Fields(list) {
		for text := range strings.SplitSeq(texts, "|") {
			e.words = append(e.words, word{text, i + 1})
			e.first, e.last = e.first+text[:1], e.last+text[len(text)-1:]
		}
	}
	e.first, e.last = e.first+strings.ToUpper(e.first), e.last+strings.ToUpper(e.last)
	return e
}

// literal takes one character, or text in double quotes.
func literal(name string) *Element {
	text := cmp.Or(strings.Trim(name, `"`), name)
	if strings.Contains(name, "=") {
		text = cmp.Or(ZoneOf(name).Name, text)
	}
	e := &Element{name: name, format: name, literal: text, first: text[:1], last: text[len(text)-1:]}
	e.shape = strings.ReplaceAll(regexp.QuoteMeta(text), `\.`, "[.]")
	e.valid = strings.ToLower(e.shape)
	if slices.Contains(zoneWords, text) {
		e.Role = Zone
	}
	return e
}

// split returns the elements of a layout or format. Brackets and bars come as literals.
func split(layout string) []*Element {
	var pieces []*Element
	literals := map[string]*Element{}
	for layout != "" {
		piece := firstElement(layout, literals)
		pieces, layout = append(pieces, piece), layout[len(piece.name):]
	}
	return pieces
}

// firstElement makes each literal once, which shortens the start of the process.
func firstElement(layout string, literals map[string]*Element) *Element {
	for _, e := range elements {
		if strings.HasPrefix(layout, e.name) {
			return e
		}
	}
	_, size := utf8.DecodeRuneInString(layout)
	if layout[0] == '"' {
		size += strings.IndexByte(layout[1:], '"') + 1
	}
	name := layout[:size]
	if literals[name] == nil {
		literals[name] = literal(name)
	}
	return literals[name]
}

// read returns the length and value of the element in a text that starts with one of its
// first bytes. The length is 0 if it is not there.
func (e *Element) read(text []byte) (length, value int) {
	switch {
	case e.words != nil:
		return e.readWord(text)
	case e.literal == "":
		return e.readNumber(text)
	case string(text[:min(len(text), len(e.literal))]) == e.literal:
		return len(e.literal), 0
	}
	return 0, 0
}

func (e *Element) readNumber(text []byte) (length, value int) {
	sign, limit := 0, e.mostDigits
	if e.signed {
		sign, limit = 1, limit+1
	} else if e.Role == Fraction {
		limit = len(text)
	}
	for length = sign; length < min(len(text), limit) && text[length]-'0' <= 9; length++ {
		value = value*10 + int(text[length]-'0')
	}
	inRange := value >= e.Least && value <= e.Most || e.Role == Fraction
	if length-sign < e.fewestDigits || !inRange {
		return 0, 0
	}
	return length, value
}

func (e *Element) readWord(text []byte) (length, value int) {
	for _, w := range e.words {
		if w.text[0] != text[0]|lowerCase {
			continue
		}
		same := 1
		for same < min(len(text), len(w.text)) && text[same]|lowerCase == w.text[same]|lowerCase { // which holds for é and É too
			same++
		}
		if same == len(w.text) {
			return same, w.value
		}
	}
	return 0, 0
}
