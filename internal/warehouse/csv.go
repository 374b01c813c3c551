package warehouse

import (
	"context"
	"slices"
	"strconv"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format/csv"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// gatherCSV reads files of one dialect and width.
func (s *scan) gatherCSV(ctx context.Context, files []*file) error {
	dialect := files[0].Dialect
	answers, err := s.csvShapes(ctx, files, dialect)
	if err != nil {
		return err
	}
	if answers == nil {
		return inHalves(ctx, files, s.gatherCSV)
	}
	for _, f := range files {
		f.addColumns(shapesOf(answers[f.path], dialect.SkipLines+dialect.HeaderLines))
		s.settle(f)
	}
	if csv.DoubtsQuotes(dialect, s.opts) {
		if err := s.checkLoneQuotes(ctx, longFiles(files)); err != nil {
			return err
		}
	}
	return s.checkEnds(ctx, slices.DeleteFunc(longFiles(files), func(f *file) bool { return f.Partial }))
}

// longFiles returns those without a fault that go on past their head.
func longFiles(files []*file) []*file {
	return slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.short || f.fault != nil })
}

// csvSurvey reads an empty field as an empty string, since the queries must tell a null from a field that is missing.
func (s *scan) csvSurvey(ctx context.Context, files []*file, dialect evidence.Dialect) (sqlgen.Survey, error) {
	nullIf := dialect.Log.NullIf(s.opts.NullIf)
	dialect.Log = ""
	fileFormat := diff.FormatFor(dialect, nil)
	fileFormat.Options["EMPTY_FIELD_AS_NULL"] = catalog.FormatOption{Text: "FALSE"}
	survey, err := s.survey(ctx, files, fileFormat)
	survey.NullIf = nullIf
	return survey, err
}

// csvShapes returns each file's rows of the answer, or nil if the answer is too long.
func (s *scan) csvShapes(ctx context.Context, files []*file, dialect evidence.Dialect) (map[string][]snowflake.Row, error) {
	survey, err := s.csvSurvey(ctx, files, dialect)
	if err != nil {
		return nil, err
	}
	limit := answerLimit(len(files))
	rows, err := s.query(ctx, files, survey.CSVShapes(layoutOf(files[0]).width, limit))
	if err != nil || len(rows) == limit {
		return nil, err
	}
	return s.byFile(rows), nil
}

// checkLoneQuotes reads files again without quotes. If that gives more rows, all of them
// whole, then lone quotes below the head have made one value of several rows.
func (s *scan) checkLoneQuotes(ctx context.Context, files []*file) error {
	if len(files) == 0 {
		return nil
	}
	unquoted := files[0].Dialect
	unquoted.Quote, unquoted.Escape = "", ""
	answers, err := s.csvShapes(ctx, files, unquoted)
	if err != nil {
		return err
	}
	if answers == nil {
		return inHalves(ctx, files, s.checkLoneQuotes)
	}
	for _, f := range files {
		rows := map[string]int64{}
		for _, shape := range shapesOf(answers[f.path], 0) {
			rows[shape.kind] += shape.count
		}
		if rows[sqlgen.RaggedRow] == 0 && rows[sqlgen.FullRow] > f.Rows {
			f.fault = csv.LoneQuote(finding.Position{File: f.Name}, f.Dialect.Quote)
		}
	}
	return nil
}

func (f *file) addColumns(shapes []shape) {
	for _, key := range f.head.Records.FieldKeys() {
		f.Records.Field(key)
	}
	for _, s := range shapes {
		switch s.kind {
		case sqlgen.FullRow:
			f.Rows += s.count
		case sqlgen.BlankRow:
			f.refuse(s.line, "some rows hold only separators or spaces")
			return
		case sqlgen.RaggedRow:
			f.fail(s.line, "this row has another number of fields than the first",
				`check delimiter, quote and escape. A footer, a log's directive or a short row needs engine = "local"`,
				finding.Delimiter, finding.Quote, finding.Escape, finding.Engine)
			return
		default:
			column, _ := strconv.Atoi(s.path)
			s.addTo(f.Records.Fields[column-1], s.observeCell)
		}
	}
	f.Records.Count, f.Warnings = f.Rows, f.head.Warnings
	f.Records.Mark(evidence.Object, 0)
}

func (s shape) observeCell(seen *evidence.Node) {
	switch {
	case s.kind == nullKind:
		seen.Observe(evidence.Null, s.line)
	case s.text == "": // Snowflake does not say whether it was quoted, and a load must be ready for both
		seen.Observe(evidence.Null|evidence.Empty, s.line)
	default:
		seen.Cell([]byte(s.text), s.line)
	}
}
