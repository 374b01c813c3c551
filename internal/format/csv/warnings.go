package csv

import (
	"bytes"
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/finding"
)

func guess(line int64, problem string, args ...any) finding.Finding {
	return finding.New(finding.Guessed, finding.Position{Line: line}, fmt.Sprintf(problem, args...))
}

func (l location) titleWarning() finding.List {
	if l.row == 0 {
		return nil
	}
	line, role := l.lineOf(l.row), "first row"
	if l.header {
		role = "header"
	}
	return finding.List{guess(line, "skipped %s of titles or comments above the %s", finding.Plural(line-1, "line"), role).
		Advise("if that is wrong, set skip_lines and header", finding.SkipLines, finding.Header)}
}

// skippedWarning catches a skip_lines that was meant for other files, and cuts into this one's table.
func (f finder) skippedWarning() finding.List {
	if f.opts.SkipLines == nil || f.cells[0] == nil || f.isNames(0) || f.judge(0).values == 0 {
		return nil
	}
	above := takeSample(head{data: f.head.data[:f.head.start], whole: true}, f.syntax, maxSampleRows)
	if len(above.rows) == 0 {
		return nil
	}
	last, what := &above.rows[len(above.rows)-1], "a row of data"
	if !last.hasValue() {
		what = "the header"
	}
	namesUnwanted := !last.hasValue() && f.opts.Header != nil && !*f.opts.Header
	if last.comment || last.width != f.width || last.filled() < f.rows[0].filled()-1 || 2*last.filled() <= f.width || namesUnwanted {
		return nil
	}
	return finding.List{guess(above.lineOf(len(above.rows)-1), "skip_lines leaves out this line, which looks like %s", what).
		Advise("it applies to every file, so remove it if only some have titles", finding.SkipLines)}
}

// delimiterWarning catches a table whose delimiter is not among those detected.
func (f finder) delimiterWarning(found location) finding.List {
	if f.delimiter == " " && f.opts.Delimiter == "" {
		return finding.List{guess(0, "the columns are split at spaces").Advise(`if each line is one value, set delimiter = ","`, finding.Delimiter)}
	}
	rows := f.rows[found.row:]
	if f.width > 1 || f.opts.Delimiter != "" || len(rows) < 2 || f.hasFault(unclosedQuote) || f.hasFault(textAfterQuote) {
		return nil
	}
	for _, delimiter := range slices.Concat(delimiters, []string{"~", "^", "¦", ":", " "}) {
		count := func(r row) int { return bytes.Count(bytes.TrimSpace(r.cells[0].text), []byte(delimiter)) }
		first, fewest := count(rows[0]), 1
		if delimiter == " " {
			fewest = 2
		}
		isEven := !slices.ContainsFunc(rows, func(r row) bool { return count(r) != first })
		if first >= fewest && isEven && f.splitsNoValue(delimiter, found.row) {
			return finding.List{guess(0, "the file is read as one column, though %q would split its first lines evenly", delimiter).
				Advise("if that parts the columns, set delimiter", finding.Delimiter)}
		}
	}
	if !slices.ContainsFunc(rows[1:], func(r row) bool { return !isAlignedNumbers(r.cells[0].text) }) {
		return finding.List{guess(0, "the file is read as one column, though it seems to hold numbers aligned with spaces").
			Advise("save it with a delimiter to get its columns")}
	}
	return nil
}

// splitsNoValue reports whether a delimiter would leave the values of a single column whole: its messages, quoted texts, times and addresses.
func (f finder) splitsNoValue(delimiter string, top int) bool {
	return !slices.ContainsFunc(f.rows[top:], func(r row) bool {
		text := r.cells[0].text
		isInside := message().Match(text) || delimiter == ":" && (clockTime().Match(text) || bytes.Contains(text, []byte("://")))
		return r.cells[0].quoted || isInside || kindOf(text, nil) == temporal
	})
}

func isAlignedNumbers(line []byte) bool {
	parts := bytes.Fields(line)
	return len(parts) > 1 && kindOf(line, nil) != number && !slices.ContainsFunc(parts, func(part []byte) bool { return kindOf(part, nil) != number })
}
