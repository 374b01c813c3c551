package csv

import (
	"bytes"

	"terraform-provider-inferred/internal/evidence"
)

// syntax is how text is cut into fields.
type syntax struct {
	delimiter string
	quote     byte // 0 when quotes are data
	escape    byte // 0 when quotes are only doubled
	// escapesBare extends the escape to unquoted fields. It is never guessed,
	// because a backslash there is most often part of a path.
	escapesBare bool
	log         evidence.Log
}

// field is one cell's text, without its quotes and escapes.
type field struct {
	text   []byte
	quoted bool
}

// fault is why a record could not be read.
type fault uint8

const (
	noFault        fault = iota
	incomplete           // the record may go on in text that the reader was not given
	unclosedQuote        // the text ends inside quotes
	textAfterQuote       // something other than a delimiter follows a closing quote
)

// reader is the complete path: it splits any record, one at a time.
type reader struct {
	syntax
	data []byte // ends with a line end, unless last
	last bool
	pos  int

	// The latest record. Fields past the limit on columns are counted, but not kept.
	fields []field
	width  int

	quirks    quirks
	unescaped []byte // holds the fields that differ from their bytes in data

	// Lines are counted on demand, many at once.
	line    int64
	counted int
}

func (r *reader) reset(data []byte, last bool, line int64) {
	r.data, r.last, r.pos, r.line, r.counted = data, last, 0, line, 0
}

// lineAt numbers the line at an offset, which may not lie before an earlier call's.
func (r *reader) lineAt(offset int) int64 {
	r.line += int64(bytes.Count(r.data[r.counted:offset], []byte{'\n'}))
	r.counted = offset
	return r.line
}

// next reads the record at pos and moves past it. After a fault, pos is at the field that holds it.
func (r *reader) next() fault {
	r.fields, r.width, r.unescaped = r.fields[:0], 0, r.unescaped[:0]
	for {
		r.takePlainFields()
		f, end, fault := r.field()
		if fault != noFault {
			return fault
		}
		if r.width++; r.width <= evidence.MaxColumns+1 {
			r.fields = append(r.fields, f)
		}
		if r.pos = end; !r.delimiterAt(end) {
			r.passLineEnd()
			return noFault
		}
		r.pos += len(r.delimiter)
	}
}

// likelyWidth is the width of the latest record, or before the first a guess at it.
func (r *reader) likelyWidth() int {
	const longestGuessed = 64 << 10
	width := r.width
	if width == 0 {
		line, _, _ := bytes.Cut(r.data[r.pos:min(r.pos+longestGuessed, len(r.data))], []byte{'\n'})
		width = bytes.Count(line, []byte(r.delimiter)) + 1
	}
	return min(width, evidence.MaxColumns)
}

// takePlainFields is a shortcut through the fields that are just what lies before a delimiter.
func (r *reader) takePlainFields() {
	if len(r.delimiter) > 1 || r.escape != 0 {
		return
	}
	data, delimiter := r.data, r.delimiter[0]
	for r.pos < len(data) && r.width <= evidence.MaxColumns {
		if first := data[r.pos]; first == r.quote || first == ' ' || first == '[' {
			return
		}
		end := nextStop(data, r.pos, uint64(delimiter)*everyByte)
		if end == len(data) || data[end] != delimiter {
			return
		}
		r.fields = append(r.fields, field{text: data[r.pos:end]})
		r.pos, r.width = end+1, r.width+1
	}
}

func (r *reader) passLineEnd() {
	length := lineEndLength(r.data[r.pos:])
	if length == 1 && r.data[r.pos] == '\r' {
		r.quirks |= bareCR
		r.line++
	}
	r.pos += length
}

// field reads the field at pos, and returns the offset of the delimiter or line end after it.
func (r *reader) field() (f field, end int, _ fault) {
	open := r.skipSpaces(r.pos)
	if length := r.bracketedLength(); length > 0 {
		r.quirks |= bracketedTime
		return field{r.data[r.pos+1 : r.pos+length-1], true}, r.pos + length, noFault
	}
	if !r.opensQuote(open) {
		return r.bare()
	}
	text, closed, fault := r.quoted(open + 1)
	if end = r.skipPadding(closed); fault == noFault && !r.endsField(end) {
		fault = textAfterQuote
	}
	switch {
	case fault == noFault:
		if open > r.pos || end > closed {
			r.quirks |= paddedQuotes
		}
		return field{text, true}, end, noFault
	case fault != incomplete && open > r.pos:
		return r.bare() // text that only starts with a quotation
	}
	return field{}, 0, fault
}

func (r *reader) bare() (f field, end int, _ fault) {
	if r.escapesBare {
		return r.bareWithEscapes()
	}
	for end = r.pos; ; end++ {
		if end = nextStop(r.data, end, uint64(r.delimiter[0])*everyByte); r.endsField(end) {
			break
		}
	}
	if f.text = r.data[r.pos:end]; r.escape != 0 && bytes.IndexByte(f.text, r.escape) >= 0 {
		r.quirks |= looseEscape
	}
	return f, end, noFault
}

func (r *reader) bareWithEscapes() (f field, end int, _ fault) {
	start := len(r.unescaped)
	for end = r.pos; !r.endsField(end); end++ {
		if r.data[end] == r.escape {
			if r.quirks |= looseEscape; r.escapes(end + 1) {
				end++
			}
		}
		r.unescaped = append(r.unescaped, r.data[end])
	}
	if end == len(r.data) && !r.last {
		return field{}, 0, incomplete
	}
	return field{text: r.unescaped[start:]}, end, noFault
}

// quoted reads from just inside an opening quote, and returns the offset after the closing one.
func (r *reader) quoted(from int) (text []byte, end int, _ fault) {
	start, copied := len(r.unescaped), from
	for at := r.nextSpecial(from); at >= 0; at = r.nextSpecial(at + 1) {
		isQuote := r.data[at] == r.quote
		switch {
		case isQuote && (at+1 == len(r.data) || r.data[at+1] != r.quote):
			if copied == from {
				return r.data[from:at], at + 1, noFault
			}
			r.unescaped = append(r.unescaped, r.data[copied:at]...)
			return r.unescaped[start:], at + 1, noFault
		case isQuote || r.escapes(at+1):
			r.unescaped = append(r.unescaped, r.data[copied:at]...)
			at++
			copied = at
		default:
			r.quirks |= looseEscape
		}
	}
	if r.last {
		return nil, from, unclosedQuote
	}
	return nil, from, incomplete
}

// nextSpecial finds the next quote or escape, or returns -1.
func (r *reader) nextSpecial(from int) int {
	if r.escape == 0 {
		if at := bytes.IndexByte(r.data[from:], r.quote); at >= 0 {
			return from + at
		}
		return -1
	}
	for at := from; at < len(r.data); at++ {
		if c := r.data[at]; c == r.quote || c == r.escape {
			return at
		}
	}
	return -1
}

// escapes reports whether an escape before the offset has a meaning. Elsewhere, as in \N, it is data.
func (r *reader) escapes(at int) bool {
	return at < len(r.data) && (r.data[at] == r.quote || r.data[at] == r.escape || r.endsField(at))
}

func (r *reader) skipSpaces(at int) int {
	for at < len(r.data) && r.data[at] == ' ' && !r.delimiterAt(at) {
		at++
	}
	return at
}

// skipPadding also skips tabs, which banks put after a number to keep Excel from converting it.
func (r *reader) skipPadding(at int) int {
	for at < len(r.data) && (r.data[at] == ' ' || r.data[at] == '\t') && !r.delimiterAt(at) {
		at++
	}
	return at
}

// bracketedLength measures a log's [time] at pos, or returns 0.
func (r *reader) bracketedLength() int {
	const longestTime = 48
	if r.log != evidence.SpacedLog || r.pos == len(r.data) || r.data[r.pos] != '[' {
		return 0
	}
	line, _ := cutLine(r.data[r.pos:min(r.pos+longestTime, len(r.data))])
	length := bytes.IndexByte(line, ']') + 1
	if length == 0 || !isDigit(line[1]) || !r.endsField(r.pos+length) {
		return 0
	}
	return length
}

func (r *reader) opensQuote(at int) bool {
	return at < len(r.data) && r.data[at] == r.quote && r.quote != 0
}

func (r *reader) endsField(at int) bool {
	return at == len(r.data) || isLineEnd(r.data[at]) || r.delimiterAt(at)
}

func (r *reader) delimiterAt(at int) bool {
	return at < len(r.data) && r.data[at] == r.delimiter[0] &&
		(len(r.delimiter) == 1 || bytes.HasPrefix(r.data[at:], []byte(r.delimiter)))
}

// blank reports whether the latest record holds nothing but separators and white space.
// A lone "" is not blank: it is how a file of one column writes an empty value.
func (r *reader) blank() bool {
	for _, f := range r.fields {
		if f.quoted && (r.width == 1 || len(f.text) > 0) || !isBlank(f.text) {
			return false
		}
	}
	return r.width == len(r.fields)
}

// endOfFileMark is what old DOS programs write after the last line.
const endOfFileMark = 0x1a

func isBlank(text []byte) bool {
	for _, c := range text {
		if c != ' ' && c != '\t' && c != endOfFileMark {
			return false
		}
	}
	return true
}
