package csv

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/startup"
)

// This file recognises server logs: those with a #Fields line, and those split at spaces.

// locateLog finds a first file's table, if the file is a log.
func (d detector) locateLog(h head) (location, bool) {
	mayHaveHeader := d.opts.Header == nil || *d.opts.Header
	if mayHaveHeader && d.opts.SkipLines == nil {
		if found, ok := locateDirectives(h, d.given); ok {
			// Servers escape what they part with tabs, and never quote it.
			if found.delimiter == "\t" && d.opts.Quote == nil {
				d.given.quote = 0
				return locateDirectives(h, d.given)
			}
			return found, true
		}
	}
	syn := d.given
	if cmp.Or(syn.delimiter, h.hint, " ") != " " || !mayBeSpaced(h.data[h.start:]) {
		return location{}, false
	}
	syn.delimiter, syn.log = " ", evidence.SpacedLog
	if d.opts.Escape == "" && syn.quote != 0 {
		syn.escape = '\\'
	}
	s := takeSample(h, syn, studyRows)
	if !s.isSpacedLog() {
		return location{}, false
	}
	hasNames := !slices.ContainsFunc(s.rows[0].cells, func(cell field) bool { return !isFieldName(cell.text) })
	return location{sample: s, header: *cmp.Or(d.opts.Header, &hasNames)}, true
}

// locateLog finds the table in a later file of a log with directives.
func (c contract) locateLog(h head) location {
	found, ok := locateDirectives(h, c.syntax)
	if ok && c.knownIn(&found.rows[0]) > 0 {
		return found
	}
	syn := c.syntax
	syn.delimiter = cmp.Or(syn.delimiter, c.Delimiter)
	return lacksHeader(takeSample(h, syn, glanceRows))
}

// locateDirectives reads the lines that start with # as one header, from the last that names fields.
func locateDirectives(h head, syn syntax) (location, bool) {
	var header row
	var between string
	for rest := h.data[h.start:]; len(rest) > 0 && (rest[0] == '#' || isLineEnd(rest[0])); {
		line, after := cutLine(rest)
		if names, separator := fieldsIn(line); len(names) > 1 {
			header, between = row{cells: names, width: len(names), start: len(h.data) - len(rest)}, separator
		}
		rest = after
		header.end = len(h.data) - len(rest)
	}
	if header.cells == nil {
		return location{sample: &sample{head: h}}, false
	}
	h.start = header.end
	if first, _ := cutLine(h.data[h.start:]); between == " " && bytes.IndexByte(first, '\t') >= 0 {
		between = "\t" // as CloudFront has it
	}
	syn.delimiter, syn.log = cmp.Or(syn.delimiter, between), evidence.DirectiveLog
	s := takeSample(h, syn, glanceRows)
	s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return h.data[r.start] == '#' })
	isSplit := len(s.rows) == 0 || s.rows[0].width != 1
	s.rows = slices.Insert(s.rows, 0, header)
	return location{sample: s, header: true, settled: len(s.rows) > 1}, isSplit
}

var fieldsDirective = startup.Regexp(`^#(?i:fields)(?::[ \t]*|\t)`)

// fieldsIn returns the names in a #Fields line, and what parts them.
func fieldsIn(line []byte) (names []field, separator string) {
	directive := fieldsDirective().Find(line)
	if directive == nil {
		return nil, ""
	}
	line, separator = line[len(directive):], " "
	if at := bytes.IndexAny(line, "\t,"); at >= 0 {
		separator = string(line[at])
	}
	for name := range bytes.SplitSeq(line, []byte(separator)) {
		if !isBlank(name) {
			names = append(names, field{text: name})
		}
	}
	return names, separator
}

// nextDirective moves past a line that starts with #.
func (t *table) nextDirective(r *reader) role {
	line, _ := cutLine(r.data[r.pos:])
	r.pos += len(line)
	r.passLineEnd()
	r.quirks |= innerDirective
	if names, _ := fieldsIn(line); len(names) > 0 && !t.isHeader(names) {
		return otherFieldsRow
	}
	return directiveRow
}

var anyDelimiter = strings.Join(delimiters, "")

// mayBeSpaced spares the usual file a sample: its first line has another delimiter before its second space.
func mayBeSpaced(text []byte) bool {
	line, _ := cutLine(bytes.TrimLeft(text, "\r\n"))
	if end := bytes.IndexAny(line, anyDelimiter); end >= 0 {
		line = line[:end]
	}
	return bytes.Count(line, []byte(" ")) > 1
}

// isSpacedLog reports whether most rows have one width, and what a machine writes: an address
// or a time, some more values, and few plain words.
func (s *sample) isSpacedLog() bool {
	if s.width < 3 || 2*s.agree <= s.voters {
		return false
	}
	stamped, terse, delimited := 0, 0, 0
	for i := range s.rows {
		e := studyEntry(&s.rows[i])
		if e.isStamped {
			stamped++
		}
		if e.isTerse {
			terse++
		}
		if slices.ContainsFunc(s.rows[i].cells, holdsDelimiter) {
			delimited++
		}
	}
	// Messages in plain words make rows of many widths.
	isEven := 10*s.agree >= 9*s.voters || s.hasQuotedCell()
	return isEven && stamped > 0 && terse > 0 && 2*terse >= s.voters-1 && delimited < s.voters
}

// holdsDelimiter leaves out an address, which may hold anything.
func holdsDelimiter(cell field) bool {
	return !cell.quoted && !bytes.ContainsAny(cell.text, "?=") && bytes.ContainsAny(cell.text, anyDelimiter)
}

// logEntry says whether a row has an address or a time beside other values, and whether it has few plain words.
type logEntry struct{ isStamped, isTerse bool }

func studyEntry(r *row) logEntry {
	var stamps, times, others, words, dashes int
	for _, cell := range r.cells {
		switch k := kindOf(cell.text, nil); {
		case isNetworkAddress(cell.text), cell.quoted && serverTime().Match(cell.text):
			stamps++
		case k == temporal:
			times++
		case k == empty: // aligned with spaces
			words += 2
		case string(cell.text) == evidence.LogNull:
			others++
			dashes++
		case cell.quoted || k == number || k == null:
			others++
		case bytes.ContainsFunc(cell.text, unicode.IsLower) && !bytes.ContainsAny(cell.text, "/0123456789"):
			words++
		}
	}
	startsWithTime := r.width > 0 && kindOf(r.cells[0].text, nil) == temporal
	const manyDashes = 5
	lacksAddresses := dashes >= manyDashes && others > dashes // as in a flow log's entry for a quiet minute
	return logEntry{
		isStamped: lacksAddresses || stamps > 0 && times+others > 0 || startsWithTime && others > 0 && r.width > times+1,
		isTerse:   2*words < r.width,
	}
}

func isNetworkAddress(text []byte) bool {
	if _, err := netip.ParseAddr(string(text)); err == nil {
		return true
	}
	_, err := netip.ParseAddrPort(string(text))
	return err == nil
}

func isFieldName(text []byte) bool {
	return kindOf(text, nil) == word && !isNetworkAddress(text) && !clockTime().Match(text)
}

var (
	clockTime  = startup.Regexp(`\d\d:\d\d:\d\d`)
	serverTime = startup.Regexp(`^\d\d/\w{3}/\d{4}:\d\d:`)
	// message is a time, and then words with no delimiter among them.
	message = startup.Regexp(`^[^\t;|,"]{0,30}\d\d:\d\d:\d\d(,\d{3}\]?|[^\t;|, ]*)( +[^\t;|, ]+){3}`)
)

// asMessages returns the sample of a single column if the lines are a program's messages, in
// which the best delimiter is only punctuation. Otherwise it returns nil.
func asMessages(best *sample) *sample {
	if best.width == 1 {
		return nil
	}
	messages := 0
	for i := range best.rows {
		if message().Match(best.textOf(&best.rows[i])) {
			messages++
		}
	}
	if 2*messages <= len(best.rows) || !message().Match(best.textOf(&best.rows[0])) {
		return nil
	}
	first := &best.rows[0]
	hasOwnTime := first.width > 1 && kindOf(first.cells[0].text, nil) == temporal && !bytes.Contains(first.cells[1].text, []byte(" "))
	if hasOwnTime || best.holds("\t") {
		return nil
	}
	return takeSample(best.head, syntax{delimiter: "\t"}, studyRows)
}

// isLogLine reports whether a line has a time or an address among its words, and so is no name.
func isLogLine(line []byte) bool {
	return clockTime().Match(line) || slices.ContainsFunc(bytes.Fields(line), isNetworkAddress)
}

func blankLogNulls(row []field) {
	for i := range row {
		if string(row[i].text) == evidence.LogNull {
			row[i] = field{}
		}
	}
}
