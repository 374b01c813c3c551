package spelling

import "slices"

// Moment is a date, time or timestamp, taken apart.
type Moment struct {
	// Order is set for a date such as 31/01/2024 that reads in only one.
	Order Order
	// Unlike is set for a date such as 01/02/2024 or 31/01/2024, whose order matters.
	Unlike bool
	// Fraction is where the digits of a fraction of a second are.
	Fraction Part

	roles uint16 // a bit for each that is there
	count int
	parts [32]Part
}

// Part is the text of one element.
type Part struct {
	*Element
	Start, End uint8
	Value      uint16 // of a number, or a month's name
}

const longestMoment = len("Wednesday, 30 September 2024 10:00:00.123456789012 PM +01:00")

// Read reports whether the whole text has one of the layouts and is in the calendar.
func (m *Moment) Read(text []byte) bool {
	return len(text) <= longestMoment && m.follow(start.next, text, 0, 0)
}

// Layout is the elements of one way to write a moment.
type Layout []*Element

// Layout returns the elements that Read found.
func (m *Moment) Layout() Layout {
	layout := make(Layout, m.count)
	for i, part := range m.Parts() {
		layout[i] = part.Element
	}
	return layout
}

// ReadAs is Read for one layout. It spares the search, since a column's values mostly share theirs.
func (m *Moment) ReadAs(layout Layout, text []byte) bool {
	if len(layout) == 0 || len(text) > longestMoment {
		return false
	}
	at := 0
	for i, e := range layout {
		if at == len(text) || e.signed && text[at] != '+' && text[at] != '-' {
			return false
		}
		length, value := 1, 0
		if len(e.literal) != 1 || e.literal[0] != text[at] {
			length, value = e.read(text[at:])
		}
		if length == 0 {
			return false
		}
		part := &m.parts[i]
		part.Element, part.Start, part.End, part.Value = e, uint8(at), uint8(at+length), uint16(value)
		at += length
	}
	m.count = len(layout)
	return at == len(text) && m.settle()
}

// MayEndMoment cheaply rules out most words by their last byte.
func MayEndMoment(last byte) bool { return start.endings.has(last) }

// MayEndNamedMoment is MayEndMoment for a text that starts with a letter.
func MayEndNamedMoment(last byte) bool {
	return slices.ContainsFunc(start.next, func(s *step) bool { return s.words != nil && s.endings.has(last) })
}

// MayBeMoment also rules out most codes, by their first digits and the byte after those.
func MayBeMoment(text []byte) bool {
	for digits, c := range text[:min(len(text), len(openings))] {
		if c-'0' > 9 {
			return openings[digits].has(c) && MayEndMoment(text[len(text)-1])
		}
	}
	return false
}

// Parts returns what Read found, in order.
func (m *Moment) Parts() []Part { return m.parts[:m.count] }

// Has reports whether some part has the role.
func (m *Moment) Has(role Role) bool { return m.roles&(1<<role) != 0 }

// AppendFormat adds the Snowflake format that reads the text, with OpenOrder where it applies.
func (m *Moment) AppendFormat(format []byte) []byte {
	for _, part := range m.Parts() {
		for i := range len(part.format) { // faster than a copy, for so few bytes
			format = append(format, part.format[i])
		}
	}
	return format
}

// follow tries each step on text[at:], which comes after count parts.
func (m *Moment) follow(steps []*step, text []byte, at, count int) bool {
	if at == len(text) {
		m.count = count
		return slices.Contains(steps, end) && m.settle()
	}
	first, last := text[at], text[len(text)-1]
	for _, s := range steps {
		if !s.starts.has(first) || !s.endings.has(last) {
			continue
		}
		length, value := 1, 0
		if !s.oneByte {
			length, value = s.read(text[at:])
		}
		after := at + length
		if length == 0 || after < len(text) && !s.before.has(text[after]) {
			continue
		}
		part := &m.parts[count]
		part.Element, part.Start, part.End, part.Value = s.Element, uint8(at), uint8(after), uint16(value)
		if m.follow(s.next, text, after, count+1) {
			return true
		}
	}
	return false
}

// settle sums up the parts, and reports whether their day is in their month.
func (m *Moment) settle() bool {
	var values [roles]int
	var first int // of a day and a month in open order
	m.roles, m.Order, m.Unlike, m.Fraction = 0, 0, false, Part{}
	for _, part := range m.Parts() {
		switch part.Role {
		case Filler:
			continue
		case DayOrMonth:
			first = values[DayOrMonth]
		case Fraction:
			m.Fraction = part
		}
		values[part.Role] = int(part.Value)
		m.roles |= 1 << part.Role
	}
	year, second := values[Year], values[DayOrMonth]
	if year == 0 {
		year = 2000 // written 00
	}
	if !m.Has(DayOrMonth) {
		return !m.Has(Day) || IsDate(year, values[Month], values[Day])
	}
	dayFirst, monthFirst := IsDate(year, second, first), IsDate(year, first, second)
	switch {
	case !monthFirst:
		m.Order = DayFirst
	case !dayFirst:
		m.Order = MonthFirst
	}
	m.Unlike = first != second
	return dayFirst || monthFirst
}

var daysInMonth = [...]int{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// IsDate reports whether the calendar has the day.
func IsDate(year, month, day int) bool {
	if year < 1 || month < 1 || month > 12 || day < 1 || day > daysInMonth[month] {
		return false
	}
	return month != 2 || day != 29 || year%4 == 0 && (year%100 != 0 || year%400 == 0)
}

// LeadingWords lists the names that a date may start with, in lower case.
func LeadingWords() []string {
	var texts []string
	for _, s := range start.next {
		for _, w := range s.words {
			texts = append(texts, w.text)
		}
	}
	return texts
}
