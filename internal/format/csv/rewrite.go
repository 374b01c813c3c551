package csv

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/chunk"
)

// Rewritten is the dialect of what Rewrite writes.
func Rewritten(dialect evidence.Dialect) evidence.Dialect {
	clean := evidence.Dialect{Type: evidence.CSV, Delimiter: ",", Quote: `"`, Header: dialect.Header}
	if clean.Header {
		clean.HeaderLines = 1
	}
	return clean
}

// Rewrite writes every row that Scan read, given the dialect that it returned and the same
// options, as plain UTF-8 CSV. Each value keeps its text and its position, and an empty string
// stays apart from a null.
func Rewrite(ctx context.Context, in format.Input, dialect evidence.Dialect, opts format.Options, w io.Writer) error {
	if dialect.Delimiter == "" {
		return nil // the file is empty
	}
	syn := syntax{delimiter: dialect.Delimiter, log: dialect.Log}
	syn.quote, _ = settingByte(dialect.Quote)
	syn.escape, _ = settingByte(dialect.Escape)
	syn.escapesBare = syn.escape != 0 && opts.Escape != ""
	if dialect.LogFields != "" {
		in = withAllFields(in, syn, dialect.LogFields)
	}
	settled := format.Options{
		Encoding: dialect.Encoding, Delimiter: dialect.Delimiter, Quote: &dialect.Quote,
		Header: &dialect.Header, SkipLines: &dialect.SkipLines, SkipMalformed: opts.SkipMalformed,
		SkipAfterHeader: cmp.Or(opts.SkipAfterHeader, new(0)), ShortRows: opts.ShortRows, SkipMatching: opts.SkipMatching,
	}
	t, err := openTable(in, settled, func(h head) location { return locateAs(dialect, h, syn) })
	if err != nil || t == nil {
		return err
	}
	t.endAt(dialect.FooterAt)
	if t.dialect.Header {
		if _, err := w.Write(appendRow(nil, oneLineHeader(t.keys))); err != nil {
			return err
		}
	}
	_, err = t.run(ctx, 0, chunk.DefaultSize, func() chunk.Scanner[stateless] {
		return &rewriter{table: t, reader: reader{syntax: t.syntax}, kept: opts.KeptColumns, w: w}
	})
	return err
}

// locateAs starts the table at the head's first row.
func locateAs(dialect evidence.Dialect, h head, syn syntax) location {
	if dialect.Log == evidence.DirectiveLog {
		found, _ := locateDirectives(h, syn)
		return found
	}
	s := takeSample(h, syn, glanceRows)
	if len(s.rows) == 0 {
		return location{sample: s}
	}
	if dialect.RowNames {
		s.rows[0].addFirstCell()
	}
	return location{sample: s, header: dialect.Header, width: cmp.Or(dialect.RowWidth, s.rows[0].width)}
}

func oneLineHeader(keys []evidence.Key) []field {
	unbreak := strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\v", " ", "\f", " ")
	header := make([]field, len(keys))
	for i, key := range keys {
		header[i] = field{text: []byte(unbreak.Replace(key.Name))}
	}
	if !slices.ContainsFunc(header, func(name field) bool { return !isBlank(name.text) }) {
		header[0].text = []byte("C1") // a blank line might not count as the header
	}
	return header
}

// rewriter rewrites one chunk at a time.
type rewriter struct {
	table  *table
	reader reader
	kept   []bool
	rows   []byte
	w      io.Writer
}

// Scan implements chunk.Scanner.
func (r *rewriter) Scan(c chunk.Chunk[stateless]) (chunk.Result[stateless], error) {
	return r.table.readRows(c, &r.reader, r)
}

// Commit implements chunk.Scanner.
func (r *rewriter) Commit(int64) error {
	_, err := r.w.Write(r.rows)
	r.rows = r.rows[:0]
	return err
}

func (*rewriter) skim(int64) int64 { return 0 }

func (*rewriter) leave(role, int64) {}

func (r *rewriter) take(int, int64) {
	for i := range min(len(r.kept), len(r.reader.fields)) {
		if !r.kept[i] {
			r.reader.fields[i] = field{}
		}
	}
	if r.table.log != "" {
		blankLogNulls(r.reader.fields)
	}
	r.rows = appendRow(r.rows, r.reader.fields)
}

func appendRow(out []byte, row []field) []byte {
	for i, f := range row {
		if i > 0 {
			out = append(out, ',')
		}
		if f.quoted || needsQuotes(f.text) {
			out = appendQuoted(out, f.text)
		} else {
			out = append(out, f.text...)
		}
	}
	return append(out, '\n')
}

func needsQuotes(text []byte) bool {
	for _, c := range text {
		if c <= ',' && (c == ',' || c == '"' || isLineEnd(c)) {
			return true
		}
	}
	return bytes.HasPrefix(text, []byte(byteOrderMark))
}

func appendQuoted(out, text []byte) []byte {
	out = append(out, '"')
	for {
		at := bytes.IndexByte(text, '"')
		if at < 0 {
			return append(append(out, text...), '"')
		}
		out = append(append(out, text[:at+1]...), '"')
		text = text[at+1:]
	}
}
