package csv

import (
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// This file turns an audit into a footer that is left out, or an error that says how to do so.

// footer is the end of a text that is left out.
type footer struct {
	start    entry // at offset 0 if there is none
	lastLine int64 // of the whole text; 0 unless skip_footer is set
	// plain means that it was left out though it looks like data.
	plain    bool
	warnings finding.List
}

func (f *footer) say(line int64, problem, advice string) {
	f.warnings = append(f.warnings, stray(finding.Position{Line: line}, problem).Advise(advice, finding.SkipFooter))
}

func (f *footer) addTotals(totals entry) {
	f.start = totals
	f.say(totals.line, "this line, the last, holds the sums of its columns, and is left out as totals", "if it is data, set skip_footer = 0")
}

// givenFooter finds the lines that skip_footer means. A file may lack its footer, so lines that
// look like data are left out only of first files, and of later ones if the first files' were.
func (a *audit) givenFooter(opts format.Options) footer {
	f := footer{lastLine: a.lastLine}
	if len(a.recent) == 0 {
		return f
	}
	first := a.recent[0]
	var unlike entry
	if i := slices.IndexFunc(a.recent, func(e entry) bool { return e.verdict != plainRow }); i >= 0 {
		unlike = a.recent[i]
	}
	countsEmptyLines := unlike.line > 0 && a.endLine-unlike.line+1 >= a.recentLines
	switch {
	case first == unlike, countsEmptyLines, first.offset == 0:
		f.start = unlike
	case opts.Expected == nil || opts.Expected.PlainFooter:
		f.start, f.plain = first, true
		f.say(first.line, "skip_footer leaves out this line, which looks like a row of data", "lower it if the line is one")
	default:
		f.start = unlike
		f.say(first.line, "this line is read as data in spite of skip_footer, because it looks like the rows above it", "check that the file is whole")
	}
	return f
}

func (a *audit) endsInTotals() bool {
	return a.last.verdict == provedTotals && a.suspect.line == a.last.line
}

func (a *audit) warnings() (list finding.List) {
	warn := func(line int64, problem string) {
		if line > 0 {
			list = append(list, stray(finding.Position{Line: line}, problem).
				Advise("it is read as data, so set skip_matching if it is not, or else skip_footer = 0", finding.SkipMatching, finding.SkipFooter))
		}
	}
	warn(a.innerTotals.line, "this line looks like a totals row")
	warn(a.fragment, "this line looks like a heading, or the rest of the row above")
	return list
}

// fewTrailers is how many lines of a footer may happen to look like data.
const fewTrailers = 3

// refusal returns the error that the suspect row calls for, if any. It is given the scan's own.
func (a *audit) refusal(scanErr error, left footer, opts format.Options) error {
	suspect := a.suspect
	fault, hasFault := finding.In(scanErr)
	if suspect.line == 0 || hasFault && fault.At.Line < suspect.line {
		return scanErr
	}
	skip := fmt.Sprintf("set skip_footer = %d", max(a.lastLine, left.lastLine)-suspect.line+1)
	dataFollows := a.goesOn || a.rows-suspect.rowsAbove > fewTrailers
	problem, advice := "this line looks like a footer, and not like a row of data", skip+" to leave out the lines from here on"
	switch {
	case hasFault && (suspect.verdict == unevenRow || suspect.verdict == noteRow && dataFollows && !a.goesOn):
		return a.withFooterAdvice(scanErr, skip)
	case suspect.verdict == secondHeader:
		problem = "this line looks like the header of a second table"
		advice = fmt.Sprintf("split the file, or %s to read only the first table, or skip_lines = %d to start at this one", skip, suspect.line-1)
	case dataFollows:
		problem, advice = "this line looks like the end of the table, but more rows follow it", "split the file, or "+skip+" to read only the rows above"
	case suspect.isTotals():
		problem = "this line looks like a totals row"
	}
	if hasFault { // it keeps its code, by which on_error can leave out the rows of another width
		fault.At.Line, fault.Problem = suspect.line, problem
		if a.goesOn {
			return fault.Advise(advice, finding.SkipFooter)
		}
		return fault.Advise(advice+`. If these are rows that leave out their last fields, set short_rows = "pad" and skip_footer = 0`, finding.SkipFooter, finding.ShortRows)
	}
	if opts.SkipFooter == nil {
		advice += ". If it is data, set skip_footer = 0"
	}
	return stray(a.at(suspect.line), problem).Advise(advice, finding.SkipFooter)
}

// withFooterAdvice adds to the error about a row that looks like data, if that could be a trailer all the same.
func (a *audit) withFooterAdvice(scanErr error, skip string) error {
	fault, _ := finding.In(scanErr)
	isNearEnd := a.suspect.rowsAbove > fewTrailers && a.lastLine-a.suspect.line < fewTrailers
	if !isNearEnd || MayLackQuoting(scanErr) {
		return scanErr
	}
	return fault.Advise(fault.Remedy.Advice+". Only if the line is no data, "+skip, append(fault.Remedy.Settings, finding.SkipFooter)...)
}
