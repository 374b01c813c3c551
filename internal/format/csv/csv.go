// Package csv reads delimited text: it detects a file's dialect and header, gathers evidence
// from every cell, and rewrites the files that Snowflake cannot read as they are.
//
// The table is first located in a sample of the first rows (head.go, sample.go): by detection
// in a table's first files (detect.go for the syntax, header.go for the top), and by the table's contract in later ones
// (expected.go). Its rows are then read in chunks on every core (table.go, rows.go), by a fast
// path for usual rows (skim.go) in front of one that reads any (reader.go).
//
// Only if that meets a row which may not be data (strays.go) is the file read again, to judge
// each row by those above it (audit.go, totals.go) and find where the data ends (footer.go)
// or what interrupts it (subtotals.go).
package csv

import (
	"cmp"
	"context"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/chunk"
)

// Scan gathers the evidence of a delimited file.
func Scan(ctx context.Context, in format.Input, opts format.Options) (*evidence.File, error) {
	return scan(ctx, in, opts, 0)
}

func scan(ctx context.Context, in format.Input, opts format.Options, chunkSize int) (*evidence.File, error) {
	given, err := givenSyntax(in, opts)
	if err != nil {
		return nil, err
	}
	f := source{in: in, opts: opts, locate: detector{given, opts}.locate, chunkSize: chunkSize}
	if opts.Expected != nil {
		c := newContract(given, opts)
		f.locate, f.opts.Header = c.locate, c.opts.Header
	}
	file, err := f.scan(ctx)
	if fault, _ := finding.In(err); fault.Code == finding.StrayRow && f.syntax.log == evidence.DirectiveLog && in.Again != nil {
		return f.scanAllFields(ctx, err)
	}
	return file, err
}

// source is a file, and how to find the table in it.
type source struct {
	in        format.Input
	opts      format.Options
	locate    locator
	chunkSize int // 0 suits it to the table
	footer    footer
	opened    bool
	syntax    syntax // once it is opened
}

func (f *source) scan(ctx context.Context) (*evidence.File, error) {
	if f.opts.SkipFooter != nil && *f.opts.SkipFooter > 0 {
		a, err := f.audit(ctx, *f.opts.SkipFooter)
		if err != nil {
			return nil, err
		}
		f.footer = a.givenFooter(f.opts)
	}
	file, doubtful, err := f.gather(ctx)
	if !doubtful || f.in.Again == nil {
		return file, err
	}
	a, auditErr := f.audit(ctx, 0)
	switch {
	case auditErr != nil:
		return nil, cmp.Or(err, auditErr)
	case err == nil && a.startsWithTotals(f.opts):
		return nil, a.refuseTop()
	case err == nil && a.hasSubtotals():
		return nil, f.refuseSubtotals(ctx, a)
	case err == nil && a.endsInTotals():
		f.footer.addTotals(a.last)
		file, _, err = f.gather(ctx)
		return file, err
	}
	if err = a.refusal(err, f.footer, f.opts); err != nil {
		return nil, err
	}
	file.Warnings = append(file.Warnings, a.warnings()...)
	return file, nil
}

// withTable reads the file from its start. It does not call use if the file holds nothing.
func (f *source) withTable(use func(*table) error) error {
	read := func(in format.Input) error {
		t, err := openTable(in, f.opts, f.locate)
		if err != nil || t == nil {
			return err
		}
		f.syntax = t.syntax
		t.endAt(f.footer.start.offset)
		return use(t)
	}
	if f.opened {
		return f.in.Again(read)
	}
	f.opened = true
	return read(f.in)
}

// gather reads the evidence. It also reports whether some row, or the one at fault, may not be data.
func (f *source) gather(ctx context.Context) (file *evidence.File, doubtful bool, err error) {
	err = f.withTable(func(t *table) error {
		all := &findings{notes: notes{quirks: t.quirks}}
		total, err := t.run(ctx, f.opts.MaxRecords, f.chunkSize, func() chunk.Scanner[stateless] { return newScanner(t, all) })
		if err != nil {
			fault, _ := finding.In(err)
			doubtful = fault.Code == finding.Malformed && fault.At.Line > 0 // and not the whole file, as in a damaged archive
			return err
		}
		for i, column := range all.records.Fields {
			column.Glances = t.glances[i]
		}
		all.records.Count = total.Records
		all.records.Mark(evidence.Object, 0)
		file = &evidence.File{Name: f.in.Name, Dialect: t.dialect, Records: all.records, Rows: total.Records, Partial: total.Partial}
		file.QuoteAssumed = t.mayLackQuoting
		file.Skipped, file.FirstSkipped = all.ragged, all.firstRagged
		if t.text.HasControls {
			all.quirks |= foreignEncoding
		}
		file.Dialect.Rewrite = all.quirks.reason()
		file.Dialect.FooterLine = f.footer.start.line
		file.Dialect.PlainFooter = f.footer.plain || f.opts.Expected != nil && f.opts.Expected.PlainFooter
		file.Warnings = slices.Concat(t.warnings, all.strays.warnings(), f.footer.warnings)
		doubtful = !t.allIsData && !total.Partial && all.strays.areDoubtful(t, all.records)
		return nil
	})
	if err != nil {
		return nil, doubtful, err
	}
	if file == nil {
		file = format.EmptyFile(f.in.Name, evidence.CSV, f.opts)
	}
	return file, doubtful, nil
}
