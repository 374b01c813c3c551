package evidence

import (
	"reflect"
	"strings"
	"unicode"
)

// Expected is what a table's first files settled about how its files are written. A reader
// that is given it detects only what may vary: compression, line ends, byte-order mark,
// delimiter, title lines and the order of columns. The user's settings win over it.
type Expected struct {
	Type FileType

	// Delimiter is the likeliest one. Quote and Escape are empty where there is none.
	Delimiter, Quote, Escape string
	// Header says whether a line names the columns. If so, it is found by Names, which
	// holds the Loose form of every name that the table knows.
	Header bool
	Names  map[string]bool
	// Width is the number of columns in the first files. Without a header a file must have
	// at least as many, and at most MaxWidth.
	Width, MaxWidth int
	Log             Log
	PlainFooter     bool

	RecordsPath  string
	ArrayRecords bool
}

// HasWidth reports whether the rows of a file without a header may have that many fields.
func (e *Expected) HasWidth(width int) bool {
	return e.Width <= width && width <= max(e.Width, e.MaxWidth)
}

// Admits reports whether a file that was scanned by detection, or under an earlier Expected,
// was read just as e would read it with the same settings. If not, it must be scanned again.
func (e *Expected) Admits(file *File) bool {
	switch {
	case file.Empty(), file.ReadBy != nil && e.extends(file.ReadBy):
		return true
	case file.Dialect.Type != e.Type:
		return false
	case e.Type == CSV:
		return e.admitsCSV(file)
	case e.Type == JSON:
		// Objects are the records whatever is expected of arrays.
		sameRecords := file.Dialect.ArrayRecords == e.ArrayRecords || file.Records.Forms&^Map == Object
		return sameRecords && file.Dialect.RecordsPath == e.RecordsPath
	}
	return true
}

// extends reports whether e differs from an earlier Expected only in knowing more names.
func (e *Expected) extends(earlier *Expected) bool {
	for name := range earlier.Names {
		if !e.Names[name] {
			return false
		}
	}
	a, b := *e, *earlier
	a.Names, b.Names = nil, nil
	if e.Header {
		a.MaxWidth, b.MaxWidth = 0, 0
	}
	return reflect.DeepEqual(a, b)
}

func (e *Expected) admitsCSV(file *File) bool {
	d, width := file.Dialect, len(file.Records.Fields)
	if d.Quote != e.Quote || d.Escape != e.Escape || d.Header != e.Header {
		return false
	}
	if d.Log != e.Log || d.PlainFooter != e.PlainFooter {
		return false
	}
	if file.Skipped > 0 {
		return false // the rows that were left out may be in another dialect
	}
	if !e.Header {
		return d.Delimiter == e.Delimiter && e.HasWidth(width)
	}
	if d.SkipLines > 0 && width != e.Width {
		return false // its titles may be rows of the table's width
	}
	known := map[string]bool{}
	for _, field := range file.Records.Fields {
		if field.Key.Unnamed() {
			continue
		}
		name := Loose(field.Key.Name)
		if !e.Names[name] {
			return false
		}
		if len(known) < 2 { // which is all that counts
			known[name] = true
		}
	}
	return len(known) > 1 || len(known) == len(e.Names) && d.Delimiter == e.Delimiter
}

// Expect returns what is expected of files like one with that dialect and header.
func Expect(dialect Dialect, header []Key) *Expected {
	e := &Expected{
		Type: dialect.Type, Delimiter: dialect.Delimiter, Quote: dialect.Quote, Escape: dialect.Escape,
		Header: dialect.Header, Names: map[string]bool{}, Width: len(header), MaxWidth: len(header),
		Log: dialect.Log, PlainFooter: dialect.PlainFooter,
		RecordsPath: dialect.RecordsPath, ArrayRecords: dialect.ArrayRecords,
	}
	e.Know(header...)
	return e
}

// Know adds columns that a CSV file may have.
func (e *Expected) Know(keys ...Key) {
	if e.Type != CSV {
		return
	}
	for _, key := range keys {
		if key.Unnamed() {
			e.MaxWidth = max(e.MaxWidth, key.Nth)
		} else {
			e.Names[Loose(key.Name)] = true
		}
	}
}

// Loose reduces a header's name to what tells it from others: Country/Region and
// country_region are the same. Signs such as % and $ count, and so does a break between digits.
func Loose(name string) string {
	var loose strings.Builder
	loose.Grow(len(name))
	var last rune
	broken := false
	for _, r := range name {
		if isWordBreak(r) {
			broken = true
			continue
		}
		if broken && unicode.IsDigit(last) && unicode.IsDigit(r) {
			loose.WriteByte('_')
		}
		loose.WriteRune(unicode.ToUpper(r))
		last, broken = r, false
	}
	if loose.Len() == 0 {
		return name
	}
	return loose.String()
}

func isWordBreak(r rune) bool {
	if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
		return false // most are, and the tables are slow
	}
	return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '%' && r != '#'
}
