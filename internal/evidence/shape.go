package evidence

import (
	"bytes"
	"encoding/binary"

	"terraform-provider-inferred/internal/spelling"
)

// Shape is a set of cells, such as all of the pattern 99.50, that would add nothing to a node
// but a count. After a column's first rows nearly every cell has one of a few shapes, and
// matching those is far faster than classifying.
type Shape struct {
	// A cell has the shape if each of its bytes lies between those of Low and High, and it fits the Calendar.
	Low, High []byte
	Calendar  Calendar
	// Forms decide what Tally counts.
	Forms Forms
	// Lead is the place of the first digit, or -1. Two shapes of one count that differ only
	// there may be joined, with every digit between theirs.
	Lead int
}

// ExactShape is the shape of just one text.
func ExactShape(text []byte, forms Forms) Shape {
	return Shape{Low: text, High: text, Calendar: anyCalendar, Forms: forms, Lead: -1}
}

// ShapeOf returns the shape of a cell that the node has recorded, unless it is too rare to have one.
func (n *Node) ShapeOf(text []byte) (Shape, bool) {
	s := Shape{Low: withDigits(text, '0'), High: withDigits(text, '9'), Calendar: anyCalendar, Forms: FormOf(text)}
	s.Lead = bytes.IndexAny(text, "0123456789")
	switch {
	case s.Forms.Has(Temporals):
		s.Lead = -1
		return s, s.fitTime(n, text)
	case s.Forms.Has(Texts) && !s.holdsOnlyText(text):
		return s, false
	case s.Lead < 0:
		return s, true
	case !n.Clues.Has(Quantity) && bytes.ContainsAny(text, ".,"):
		return s, false // each such decimal is kept
	}
	switch lead := text[s.Lead]; {
	case s.Forms.Has(Bit):
		s.High[s.Lead] = '1'
	case lead == '0':
		s.High[s.Lead] = '0'
	case s.Forms&^Padded == Integer && countDigits(text) == 1:
		s.Low[s.Lead] = '2'
	default:
		s.Low[s.Lead] = '1'
	}
	return s, s.Forms.Has(Texts) || s.fitNumber(n, text)
}

// Tally counts cells that were matched to shapes instead of being recorded.
func (n *Node) Tally(values, words, blanks int64) {
	n.Count += values + words + blanks
	n.Words += words
	n.Blanks += blanks
}

// HasWord reports whether text is a Word that would add nothing but a count. It looks only
// at the start and the length, so it also holds for text whose quotes are still doubled.
func (n *Node) HasWord(text []byte) bool {
	return isPlainWord(text) && n.Clues.Has(NoDash) && (len(text) <= n.Length.N || countCharacters(text) <= n.Length.N)
}

func withDigits(text []byte, digit byte) []byte {
	changed := bytes.Clone(text)
	for i, c := range changed {
		if isDigit(c) {
			changed[i] = digit
		}
	}
	return changed
}

func countDigits(text []byte) (n int) {
	for _, c := range text {
		n += oneIf(isDigit(c))
	}
	return n
}

// holdsOnlyText reports whether no other digits would make a number or date of the text.
// Ones are valid in every part of those. Longer words have too many shapes to be worth keeping.
func (s *Shape) holdsOnlyText(text []byte) bool {
	const mostLetters = 3
	letters := 0
	for _, c := range text {
		letters += oneIf(isLetter(c) || c >= 0xC0)
	}
	if letters > mostLetters || s.Forms == LongFraction || countDigits(text) >= maxDigits {
		return false
	}
	return s.Forms == Code && text[s.Lead] == '0' || FormOf(withDigits(text, '1')) == s.Forms
}

// fitNumber narrows the shape of a number to the scale that the node has, and reports
// whether the node has every form that its digits could give.
func (s *Shape) fitNumber(n *Node, text []byte) bool {
	const either = Integer | CompactDate
	switch digits := countDigits(text); {
	case s.Forms.Has(Exponents), bytes.Count(text, []byte{'.'}) == 3, digits >= maxDigits,
		digits > digitsSafeInFloat && !n.Forms.Has(LostInFloat),
		digits == len("YYYYMMDD") && s.Forms.Has(either) && !s.Forms.Has(Negative|Amount) && n.Forms&either != either:
		return false
	}
	mark, scale := byte('.'), n.Point.Scale.N
	if s.Forms.Has(CommaOnly | CommaOrGroup) {
		mark, scale = ',', n.Comma.Scale.N
	}
	if at := bytes.IndexByte(text, mark); at >= 0 {
		s.zerosFrom(at+1+scale, skipDigits(text, at+1))
	}
	return true
}

func (s *Shape) zerosFrom(start, end int) {
	for i := start; i < end; i++ {
		s.High[i] = '0'
	}
}

// fitTime narrows the shape of a date or time to valid ones. Names and offsets stay as written.
func (s *Shape) fitTime(n *Node, text []byte) bool {
	var moment spelling.Moment
	if !moment.Read(text) {
		return false
	}
	// Until the node has an order, a day above 12 would be news to it.
	if moment.Has(spelling.DayOrMonth) && !n.Forms.Has(DayFirst|MonthFirst) {
		s.Calendar.lastDay = 12
	}
	// So would a day that differs from its month.
	onlyAlike := !n.Clues.Has(UnlikeDates)
	dayIsNext := n.Forms.Has(DayFirst)
	for _, p := range moment.Parts() {
		role := p.Role
		if role == spelling.DayOrMonth && onlyAlike {
			role = spelling.Filler
		} else if role == spelling.DayOrMonth {
			role = spelling.Month
			if dayIsNext {
				role = spelling.Day
			}
			dayIsNext = !dayIsNext
		}
		if p.Start >= commonWindow/2 && role != spelling.Filler && role != spelling.Zone {
			return false // too far in for a Calendar
		}
		s.fitPart(n, text, p, role)
	}
	return true
}

// fitPart narrows the digits of one part of a date or time.
func (s *Shape) fitPart(n *Node, text []byte, p spelling.Part, role spelling.Role) {
	start, end := int(p.Start), int(p.End)
	digits := partAt(start, end, uint8(p.Least))
	switch role {
	case spelling.Year:
		s.Low[start] += byte(p.Least) // there is no year 0000
	case spelling.Month:
		if isDigit(text[start]) {
			s.Calendar.month = digits
		} else {
			s.Calendar.lastDay = daysInAnyYear[p.Value-1]
		}
	case spelling.Day:
		s.Calendar.day = digits
	case spelling.Hour:
		s.Calendar.hour, s.Calendar.hours = digits, uint8(p.Most-p.Least+1)
	case spelling.Sixtieth:
		s.High[start] = '5'
	case spelling.Fraction:
		s.zerosFrom(start+n.Fraction.N, end)
	default:
		copy(s.Low[start:], text[start:end])
		copy(s.High[start:], text[start:end])
	}
}

// Calendar checks the parts of a date or time that one digit at a time cannot.
type Calendar struct {
	month, day, hour part
	lastDay, hours   uint8
}

// anyCalendar has no parts, and so reads every cell as the first hour of 1 January.
var anyCalendar = Calendar{lastDay: 31, hours: 24}

// part is a number of one or two digits. The zero part is always 0.
type part struct {
	at      uint8
	first   uint8  // its lowest valid value, which is read as 0
	weights uint16 // of the byte there and the next, one in each half
}

func partAt(start, end int, first uint8) part {
	if end-start == 1 {
		return part{uint8(start), first, 1 << 8}
	}
	return part{uint8(start), first, 10<<8 | 1}
}

// Window is text from the start of a cell on. It may run past the cell's end.
type Window = [commonWindow]byte

// in weighs and adds both digits with one multiplication.
func (p *part) in(window *Window) uint8 {
	at := int(p.at % (commonWindow / 2))
	return uint8(binary.LittleEndian.Uint16(window[at:at+2])&0x0F0F*p.weights>>8) - p.first
}

// daysInAnyYear counts months from 0. It leaves 29 February to the complete rules.
var daysInAnyYear = [256]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// HasDay and HasHour report whether the parts of a cell whose bytes are in range are valid. Apart, each is inlined.
func (c *Calendar) HasDay(cell *Window) bool {
	return c.day.in(cell) < min(daysInAnyYear[c.month.in(cell)], c.lastDay)
}

// HasHour is the other half of HasDay.
func (c *Calendar) HasHour(cell *Window) bool {
	return c.hour.weights == 0 || c.hour.in(cell) < c.hours
}
