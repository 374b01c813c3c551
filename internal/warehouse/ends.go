package warehouse

import (
	"bytes"
	"cmp"
	"context"
	stdcsv "encoding/csv"
	"encoding/json"
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/csv"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// lastRecords is how many are fetched from the end of a CSV file.
const lastRecords = 50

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
		text, err := f.textOf(answers[f.path])
		if err != nil {
			return fmt.Errorf("%s: reading Snowflake's answer: %w", f.Name, err)
		}
		f.judgeRows(ctx, text, format.Options{NullIf: survey.NullIf, SkipFooter: s.opts.SkipFooter})
	}
	return nil
}

func endsOf(files []*file) sqlgen.Ends {
	const tellingNames = 2
	ends := sqlgen.Ends{First: headPieces}
	if files[0].Dialect.Header {
		ends.Names = make([][]string, min(tellingNames, len(files[0].Records.Fields)))
	}
	for _, f := range files {
		ends.LastFrom = append(ends.LastFrom, f.Rows-lastRecords+1)
		for i, names := range ends.Names {
			if name := f.Records.Fields[i].Key.Name; !slices.Contains(names, name) {
				ends.Names[i] = append(names, name)
			}
		}
	}
	return ends
}

// textOf writes the file's header and some of its records as CSV.
func (f *file) textOf(rows []snowflake.Row) ([]byte, error) {
	var records [][]string
	if f.Dialect.Header {
		var names []string
		for _, key := range f.Records.FieldKeys() {
			names = append(names, key.Name)
		}
		records = append(records, names)
	}
	slices.SortFunc(rows, func(a, b snowflake.Row) int { return cmp.Compare(a.Int("row_no"), b.Int("row_no")) })
	for _, row := range rows {
		var fields []string
		if err := json.Unmarshal([]byte(row.Text("fields")), &fields); err != nil {
			return nil, err
		}
		records = append(records, fields)
	}
	var text bytes.Buffer
	err := stdcsv.NewWriter(&text).WriteAll(records)
	return text.Bytes(), err
}

// judgeRows has the ordinary reader judge some rows. Without those between them, totals are no sums, but still stand out.
func (f *file) judgeRows(ctx context.Context, text []byte, opts format.Options) {
	opts.Delimiter, opts.Quote, opts.Header = ",", new(`"`), &f.Dialect.Header
	opts.SkipLines, opts.SkipAfterHeader = new(0), new(0)
	scanned, err := csv.Scan(ctx, input(f, text), opts)
	if fault, _ := finding.In(err); fault.Code == finding.StrayRow {
		f.refuseStrays()
	}
	if err != nil {
		return // the shapes have ruled on anything else
	}
	for _, warning := range scanned.Warnings {
		switch {
		case warning.Code != finding.StrayRow:
		case scanned.Dialect.Rewrite != "":
			f.refuseStrays()
		default:
			warning.At.Line += int64(f.Dialect.SkipLines)
			if warning.At.Line > headPieces {
				warning.At.Line += max(f.Rows-scanned.Rows, 0)
			}
			f.Warnings = append(f.Warnings, warning)
		}
	}
}

func (f *file) refuseStrays() {
	f.fault = finding.New(finding.StrayRow, finding.Position{File: f.Name}, "some rows look like totals, a footer or a repeated header, and Snowflake cannot leave them out").
		Advise(`set engine = "local" to read it here, or skip_footer = 0 if its last rows are data`, finding.Engine, finding.SkipFooter)
}
