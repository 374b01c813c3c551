package csv

import (
	"bytes"
	"errors"
	"fmt"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// This file notices that a file is quoted otherwise than it is being read.

// lateQuotation is a quote that encloses no value, in a tab-separated file whose first rows
// use no quotes. Such files often have no quoting, and a value may start with a quotation.
type lateQuotation struct{ fault finding.Finding }

func (e lateQuotation) Error() string { return e.fault.Error() }
func (e lateQuotation) Unwrap() error { return e.fault }

// MayLackQuoting reports whether a file that Scan refused is worth reading again with an empty quote.
func MayLackQuoting(err error) bool { return errors.As(err, new(lateQuotation)) }

// oftenUnquoted reports whether files with this delimiter are often written without quoting,
// because values hardly ever hold it.
func (s syntax) oftenUnquoted() bool { return s.delimiter == "\t" || s.delimiter == "|" }

// DoubtsQuotes reports whether a file's quote was only assumed, in a kind of file that often has none.
func DoubtsQuotes(dialect evidence.Dialect, opts format.Options) bool {
	return syntax{delimiter: dialect.Delimiter}.oftenUnquoted() && dialect.Quote != "" && opts.Quote == nil
}

// LoneQuote reports quotes that are likelier to be text than to enclose a value.
func LoneQuote(at finding.Position, quote string) finding.Finding {
	return finding.New(finding.OtherDialect, at, "a quote would make one value of several lines that look like whole rows").
		Advise(`set quote = "" if quotes are ordinary text, or quote = `+finding.HCLString(quote)+" if they enclose values", finding.Quote)
}

// swallowsRows reports whether a record of several lines is likelier to be rows with a lone
// quote in the first and the last: each of the two has all of a row's delimiters.
func (s syntax) swallowsRows(record []byte, width int) bool {
	record = bytes.TrimRight(record, "\r\n")
	first, rest := cutLine(record)
	if len(rest) == 0 || width < 2 {
		return false
	}
	last := record[lineStart(record, len(record)):]
	return bytes.Count(first, []byte(s.delimiter)) == width-1 && bytes.Count(last, []byte(s.delimiter)) == width-1
}

// otherSyntax returns a quote or escape under which the text starts with a row of the given width.
func otherSyntax(used syntax, text []byte, width int) (syntax, bool) {
	others := []syntax{
		{delimiter: used.delimiter, quote: used.quote, escape: '\\'},
		{delimiter: used.delimiter, quote: used.quote},
	}
	line, _ := cutLine(text) // more might not be in every chunk
	for _, quote := range []byte{'"', '\''} {
		if bytes.IndexByte(line, quote) >= 0 { // any other would explain away a quote that is never closed
			others = append(others, syntax{delimiter: used.delimiter, quote: quote})
		}
	}
	if used.oftenUnquoted() {
		others = append(others, syntax{delimiter: used.delimiter})
	}
	for _, other := range others {
		r := reader{syntax: other}
		r.reset(line, true, 1)
		if other != used && r.next() == noFault && r.width == width {
			return other, true
		}
	}
	return used, false
}

func otherDialect(at finding.Position, used, needed syntax) finding.Finding {
	setting, has, needs := finding.Quote, used.quote, needed.quote
	if has == needs {
		setting, has, needs = finding.Escape, used.escape, needed.escape
	}
	problem := fmt.Sprintf("this line is written with %s = %s, but the table's files are read with %s = %s",
		setting, finding.HCLString(byteText(needs)), setting, finding.HCLString(byteText(has)))
	return finding.New(finding.OtherDialect, at, problem).
		Advise(fmt.Sprintf("save the file like the others, or set %s if it suits them all", setting), setting)
}

// checkHeaderQuotes refuses a header whose every name is in quotes that are read as text,
// since the values' quotes would be loaded too.
func checkHeaderQuotes(s *sample, row int, opts format.Options) error {
	if opts.Quote != nil {
		return nil
	}
	for _, quote := range []byte{'"', '\''} {
		enclosed := 0
		for _, cell := range s.rows[row].cells {
			if !cell.quoted && isEnclosed(bytes.TrimSpace(cell.text), quote) {
				enclosed++
			}
		}
		if enclosed > 0 && enclosed == s.rows[row].filled() && quote != s.quote {
			return otherDialect(s.head.at(s.lineOf(row)), s.syntax, syntax{quote: quote})
		}
	}
	return nil
}

func isEnclosed(text []byte, quote byte) bool {
	return len(text) > 1 && text[0] == quote && text[len(text)-1] == quote
}
