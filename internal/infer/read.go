package infer

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/avro"
	"terraform-provider-inferred/internal/format/csv"
	"terraform-provider-inferred/internal/format/json"
	"terraform-provider-inferred/internal/format/orc"
	"terraform-provider-inferred/internal/format/parquet"
	"terraform-provider-inferred/internal/format/xlsx"
	"terraform-provider-inferred/internal/source"
)

// reader is what a file type offers. One whose content Snowflake always reads has only scan.
type reader struct {
	scan      func(context.Context, format.Input, format.Options) (*evidence.File, error)
	rewrite   func(context.Context, format.Input, evidence.Dialect, format.Options, io.Writer) error
	rewritten func(evidence.Dialect) evidence.Dialect
}

var readers = map[evidence.FileType]reader{
	evidence.CSV:     {csv.Scan, csv.Rewrite, csv.Rewritten},
	evidence.JSON:    {json.Scan, json.Rewrite, json.Rewritten},
	evidence.Avro:    {avro.Scan, avro.Rewrite, avro.Rewritten},
	evidence.Parquet: {scan: parquet.Scan},
	evidence.ORC:     {scan: orc.Scan},
	evidence.XLSX:    {xlsx.Scan, xlsx.Rewrite, csv.Rewritten},
}

func (s *Scanner) read(ctx context.Context, file source.File, opts format.Options) (*evidence.File, error) {
	scanned, err := s.readOnce(ctx, file, opts)
	if err != nil && csv.MayLackQuoting(err) {
		opts.Quote = new("")
		if plain, plainErr := s.readOnce(ctx, file, opts); plainErr == nil && plain.Skipped == 0 {
			guess := finding.Finding{Code: finding.Guessed, Problem: "quotes are read as ordinary text, because some do not enclose a whole value"}
			plain.Warnings = append(plain.Warnings, guess.Advise(`set quote = "" to confirm it`, finding.Quote))
			return plain, nil
		}
	}
	return scanned, err
}

func (s *Scanner) readOnce(ctx context.Context, file source.File, opts format.Options) (*evidence.File, error) {
	content, err := file.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }() // nothing was written
	fileType := cmp.Or(opts.Type, content.Type)
	if content.Empty {
		return format.EmptyFile(file.Name, fileType, opts), nil
	}
	if fileType, err = checkType(content, fileType, opts.Expected); err != nil {
		return nil, err
	}
	in := s.Progress.watch(content.Input)
	in.Again = func(read func(format.Input) error) error {
		again, err := file.Open(ctx)
		if err != nil {
			return err
		}
		defer func() { _ = again.Close() }() // nothing was written
		return read(again.Input)
	}
	scanned, err := readers[fileType].scan(ctx, in, opts)
	if err != nil {
		return nil, err
	}
	scanned.Name, scanned.Dialect.Compression, scanned.ReadBy = file.Name, content.Compression, opts.Expected
	if file.InArchive() {
		scanned.Dialect.Rewrite = "it is inside a zip archive"
	}
	if scanned.Dialect.Rewrite == "" && !readsCompressed(scanned.Dialect) {
		scanned.Dialect.Rewrite = fmt.Sprintf("Snowflake does not read %s files that are compressed with %s", scanned.Dialect.Type, content.Compression)
	}
	scanned.Finish()
	return scanned, nil
}

// checkType returns the type to read the content as. The reader of workbooks checks its own,
// once it has told a workbook from a damaged archive.
func checkType(content *source.Content, fileType evidence.FileType, expected *evidence.Expected) (evidence.FileType, error) {
	switch {
	case content.Type == evidence.XLSX:
		return evidence.XLSX, nil
	case fileType == evidence.XLSX:
		return "", finding.New(finding.OtherFileType, finding.Position{File: content.Name}, "type is xlsx, but the file is no workbook").
			Advise("narrow files to one type, or remove type", finding.Files, finding.Type)
	}
	return fileType, content.CheckType(fileType, expected)
}

func readsCompressed(dialect evidence.Dialect) bool {
	if dialect.Type == evidence.Parquet || dialect.Type == evidence.ORC {
		return dialect.Compression == ""
	}
	return dialect.Type != evidence.Avro || dialect.Compression != evidence.Bzip2
}

// Rewrite writes the records of a file, by the dialect that its scan returned, in a form that Snowflake reads.
func Rewrite(ctx context.Context, file source.File, dialect evidence.Dialect, opts format.Options, w io.Writer) error {
	content, err := file.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }() // nothing was written
	if content.Empty {
		return nil
	}
	if rewrite := readers[dialect.StoredType()].rewrite; rewrite != nil {
		return rewrite(ctx, content.Input, dialect, opts, w)
	}
	_, err = io.Copy(w, content.Stream) // only its compression is in the way
	return err
}

// Rewritten returns the dialect of what Rewrite writes.
func Rewritten(dialect evidence.Dialect) evidence.Dialect {
	if rewritten := readers[dialect.Type].rewritten; rewritten != nil {
		dialect = rewritten(dialect)
	}
	dialect.Compression, dialect.Rewrite = "", ""
	return dialect
}
