package warehouse

import (
	"bytes"
	"cmp"
	"context"
	stdcsv "encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/csv"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// How many records are fetched from the end of a CSV file, and at most from its middle.
const (
	lastRecords    = 50
	mostOddRecords = 100
)

// checkEnds refuses the files that have totals, a footer or a repeated header, which shapes do not show.
func (s *scan) checkEnds(ctx context.Context, files []*file) error {
	if len(files) == 0 {
		return nil
	}
	survey, err := s.csvSurvey(ctx, files, files[0].Dialect)
	if err != nil {
		return err
	}
	rows, err := s.query(ctx, files, survey.CSVEnds(layoutOf(files[0]).width, endsOf(files)))
	if err != nil {
		return err
	}
	answers := s.byFile(rows)
	for _, f := range files {
		records, labelledLine, err := f.sortRecords(answers[f.path])
		if err != nil {
			return fmt.Errorf("%s: reading Snowflake's answer: %w", f.Name, err)
		}
		// No sum can show these to be totals, so the label must, unless it is usual in this file.
		labelIsUsual := slices.ContainsFunc(records[:min(len(records), headPieces)], hasTotalsLabel)
		if s.opts.SkipFooter == nil && !labelIsUsual && labelledLine > 0 {
			f.refuseStrays(labelledLine)
			continue
		}
		f.judgeRows(ctx, f.textOf(records), format.Options{NullIf: survey.NullIf, SkipFooter: s.opts.SkipFooter})
	}
	return nil
}

func hasTotalsLabel(record []string) bool { return slices.ContainsFunc(record, csv.EndsInTotalsLabel) }

func (f *file) skippedLines() int64 { return int64(f.Dialect.SkipLines + f.Dialect.HeaderLines) }

// oddRecords numbers those between the file's ends that stand out, as a subtotal would.
func (f *file) oddRecords() (numbers []int64) {
	skipped := f.skippedLines()
	for _, line := range csv.OddLines(f.Records, skipped+headPieces+1) {
		if number := line - skipped; number <= f.Rows-lastRecords && len(numbers) < mostOddRecords {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func endsOf(files []*file) sqlgen.Ends {
	const tellingNames = 2
	ends := sqlgen.Ends{First: headPieces}
	if files[0].Dialect.Header {
		ends.Names = make([][]string, min(tellingNames, len(files[0].Records.Fields)))
	}
	for _, f := range files {
		ends.LastFrom = append(ends.LastFrom, f.Rows-lastRecords+1)
		ends.Between = append(ends.Between, f.oddRecords())
		for i, names := range ends.Names {
			if name := f.Records.Fields[i].Key.Name; !slices.Contains(names, name) {
				ends.Names[i] = append(names, name)
			}
		}
	}
	return ends
}

// sortRecords puts the ends and the repeated headers in order, and finds the first odd record with a label of totals, if any.
func (f *file) sortRecords(rows []snowflake.Row) (records [][]string, labelledLine int64, _ error) {
	oddNumbers := f.oddRecords()
	isName := func(cell string, key evidence.Key) bool { return strings.TrimSpace(cell) == key.Name }
	slices.SortFunc(rows, func(a, b snowflake.Row) int { return cmp.Compare(a.Int("row_no"), b.Int("row_no")) })
	for _, row := range rows {
		var fields []string
		if err := json.Unmarshal([]byte(row.Text("fields")), &fields); err != nil {
			return nil, 0, err
		}
		isHeader := slices.EqualFunc(fields, f.Records.FieldKeys(), isName)
		switch number := row.Int("row_no"); {
		case isHeader || !slices.Contains(oddNumbers, number):
			records = append(records, fields)
		case labelledLine == 0 && hasTotalsLabel(fields):
			labelledLine = f.skippedLines() + number
		}
	}
	return records, labelledLine, nil
}

// textOf writes the file's header and some of its records as CSV.
func (f *file) textOf(records [][]string) []byte {
	if f.Dialect.Header {
		var names []string
		for _, key := range f.Records.FieldKeys() {
			names = append(names, key.Name)
		}
		records = slices.Insert(records, 0, names)
	}
	var text bytes.Buffer
	_ = stdcsv.NewWriter(&text).WriteAll(records) // a buffer cannot fail
	return text.Bytes()
}

// judgeRows has the ordinary reader judge some rows. Without those between them, totals are no sums, but still stand out.
func (f *file) judgeRows(ctx context.Context, text []byte, opts format.Options) {
	opts.Delimiter, opts.Quote, opts.Header = ",", new(`"`), &f.Dialect.Header
	opts.SkipLines, opts.SkipAfterHeader = new(0), new(0)
	scanned, err := csv.Scan(ctx, input(f, text), opts)
	if fault, _ := finding.In(err); fault.Code == finding.StrayRow {
		f.refuseStrays(0)
	}
	if err != nil {
		return // the shapes have ruled on anything else
	}
	for _, warning := range scanned.Warnings {
		switch {
		case warning.Code != finding.StrayRow:
		case scanned.Dialect.Rewrite != "":
			f.refuseStrays(0)
		default:
			warning.At.Line += int64(f.Dialect.SkipLines)
			if warning.At.Line > headPieces {
				warning.At.Line += max(f.Rows-scanned.Rows, 0)
			}
			f.Warnings = append(f.Warnings, warning)
		}
	}
}

// refuseStrays takes 0 for a line that is not known.
func (f *file) refuseStrays(line int64) {
	f.fault = finding.New(finding.StrayRow, finding.Position{File: f.Name, Line: line}, "some rows look like totals, a footer or a repeated header, and Snowflake cannot leave them out").
		Advise(`set engine = "local" to read it here, where skip_footer or skip_matching can, or skip_footer = 0 if they are data`,
			finding.Engine, finding.SkipMatching, finding.SkipFooter)
}
