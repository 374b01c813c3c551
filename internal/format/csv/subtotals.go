package csv

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
)

// This file deals with totals between the rows, and with skip_matching, which leaves them out.

// compileMatching returns nil if skip_matching is not set.
func compileMatching(opts format.Options) (pattern *regexp.Regexp, err error) {
	if opts.SkipMatching != "" {
		pattern, err = regexp.Compile(opts.SkipMatching)
	}
	return pattern, err
}

// matches sees the same text whatever the file's delimiter and quotes.
func matches(pattern *regexp.Regexp, cells []field) bool {
	if pattern == nil {
		return false
	}
	texts := make([][]byte, len(cells))
	for i, cell := range cells {
		texts[i] = bytes.TrimSpace(cell.text)
	}
	return pattern.Match(bytes.Join(texts, []byte(",")))
}

// hasStrays audits the first rows, since the fast path sees a label only at the start of a row.
func (t *table) hasStrays(rows []byte) bool {
	const enough = 8 << 10
	rows = wholeLines(rows[:min(len(rows), enough)])
	t.firstRows = rows
	holds := func(text string) bool { return bytes.Contains(rows, []byte(text)) }
	unlabelled := "\n" + t.delimiter + t.delimiter
	if t.allIsData || !slices.ContainsFunc([]string{"otal", "OTAL", "umme", unlabelled}, holds) {
		return false
	}
	var a audit
	a.start(t)
	r := reader{syntax: t.syntax}
	r.reset(rows, false, 1)
	a.readRecords(&r)
	return a.subtotals.seen || a.fragment > 0
}

// subtotals is what the rows of totals have in common.
type subtotals struct {
	seen bool
	// sections means that some are the sums of only the rows since the last.
	sections bool
	labels   []string
	// blanks is the fewest empty cells that a row without a label starts with, or 0.
	blanks int
}

func (s *subtotals) note(cells []field, endsSection bool) {
	s.seen, s.sections = true, s.sections || endsSection
	for _, cell := range cells {
		if _, label := findLabel(cell.text); label != "" {
			s.addLabel(label)
			return
		}
	}
	blanks := firstFilled(cells)
	if s.blanks == 0 || blanks < s.blanks {
		s.blanks = blanks
	}
}

func (s *subtotals) addLabel(label string) {
	if !slices.Contains(s.labels, label) {
		s.labels = append(s.labels, label)
	}
}

// patterns lists settings of skip_matching that may fit, the narrowest first. They hold no word but those of totalsLabels.
func (s *subtotals) patterns() (patterns []string) {
	for _, frame := range []string{"(?i)(^|,)%s:?,,", "(?i)%s:?,,", "(?i)(^|,)%s:?,", "(?i)%s[^,]*,,", "(?i)%s:?,", "(?i)%s"} {
		var choices []string
		if len(s.labels) > 0 {
			choices = append(choices, fmt.Sprintf(frame, "("+strings.Join(s.labels, "|")+")"))
		}
		if s.blanks > 0 {
			choices = append(choices, "^"+strings.Repeat(",", s.blanks))
		}
		patterns = append(patterns, strings.Join(choices, "|"))
	}
	return slices.Compact(patterns)
}

// hasSubtotals reports whether the suspect is a row of totals with data below it, and not the start of a footer.
func (a *audit) hasSubtotals() bool {
	rowsBelow := a.rows - a.suspect.rowsAbove
	endsInData := a.last.verdict == plainRow
	return a.suspect.isTotals() && rowsBelow > 0 && (rowsBelow > fewTrailers || a.subtotals.sections || endsInData)
}

// refuseSubtotals advises a pattern only once the file has been read with it, and has lost no row of data.
func (f source) refuseSubtotals(ctx context.Context, a *audit) error {
	advice, given := "set skip_matching to a regular expression that only such rows match", f.opts.SkipMatching
	for _, pattern := range a.subtotals.patterns() {
		if given != "" {
			pattern = "(" + given + ")|" + pattern
		}
		f.opts.SkipMatching = pattern
		tried, err := f.audit(ctx, 0)
		if err == nil && tried.rows == a.rows && !tried.subtotals.seen {
			advice = "set skip_matching = " + finding.HCLString(pattern) + " to leave out such rows"
			break
		}
	}
	return stray(a.at(a.suspect.line), "this line looks like a subtotal, and more rows follow it").
		Advise(advice+". If they are data, set skip_footer = 0", finding.SkipMatching, finding.SkipFooter)
}
