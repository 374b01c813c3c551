package load

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/csv"
	"terraform-provider-inferred/internal/format/json"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/resolve"
)

// sieve finds the rows of a file that do not fit, so that they are never uploaded. Snowflake
// skips single rows only in CSV, and not reliably on a clustered table.
type sieve struct {
	*job
	*delivery
	// faulty has the columns that the whole file does not fit.
	faulty     map[string]bool
	header     []byte
	pathFields []evidence.PathField
}

// row is one record of a rewritten file, with its line end.
type row struct {
	index int
	text  []byte
}

// Rows are judged many at a time, and a part with a fault is halved until that is found.
const siftedAtOnce = 64 << 10

// isOfRows tells a fault of some rows from one of the file. A few rows may be unclear where
// the file is not, and a file with an unknown field is loaded whole once that has a column.
func isOfRows(misfit resolve.Misfit) bool {
	ofFile := []finding.Code{finding.TwoSources, finding.UnclearDate, finding.UnclearDecimalMark}
	return misfit.Column != "" && !slices.Contains(ofFile, misfit.Code)
}

func canSift(r reading) bool {
	ofFile := slices.ContainsFunc(r.misfits, func(misfit resolve.Misfit) bool { return misfit.Column == "" })
	return !ofFile && r.scan.Keys == nil && slices.ContainsFunc(r.misfits, isOfRows)
}

// sift drops the rows that do not fit from the delivery's form, and returns the reading of the rest.
func (j *job) sift(ctx context.Context, d *delivery, whole reading) (reading, error) {
	s := &sieve{job: j, delivery: d, faulty: map[string]bool{}, pathFields: whole.scan.PathFields}
	for _, misfit := range whole.misfits {
		s.faulty[misfit.Column] = true
	}
	dropped := map[int]bool{}
	var part []row
	size := 0
	err := d.eachRow(ctx, func(r row) error {
		if r.index == 0 && d.form.dialect.Header {
			s.header = bytes.Clone(r.text)
			return nil
		}
		part, size = append(part, row{r.index, bytes.Clone(r.text)}), size+len(r.text)
		if size >= siftedAtOnce {
			s.judge(ctx, part, dropped)
			part, size = part[:0], 0
		}
		return ctx.Err()
	})
	if err != nil {
		return whole, err
	}
	s.judge(ctx, part, dropped)
	d.form.dropped = dropped
	rest := piped(func(w io.Writer) error { return d.writeRewritten(ctx, w) })
	defer rest.Close()
	return j.fit(s.scan(ctx, format.Input{Stream: rest}))
}

func (s *sieve) judge(ctx context.Context, part []row, dropped map[int]bool) {
	switch half := len(part) / 2; {
	case len(part) == 0 || ctx.Err() != nil || s.fits(ctx, part):
	case half == 0:
		dropped[part[0].index] = true
	default:
		s.judge(ctx, part[:half], dropped)
		s.judge(ctx, part[half:], dropped)
	}
}

func (s *sieve) fits(ctx context.Context, part []row) bool {
	text := bytes.Clone(s.header)
	for _, r := range part {
		text = append(text, r.text...)
	}
	rows := bytes.NewReader(text)
	r, err := s.fit(s.scan(ctx, format.Input{Stream: rows, At: rows, Size: rows.Size(), Local: true}))
	atFault := func(misfit resolve.Misfit) bool { return s.faulty[misfit.Column] && isOfRows(misfit) }
	return err == nil && r.scan != nil && !slices.ContainsFunc(r.misfits, atFault)
}

// scan reads rewritten rows, about which nothing is left to detect.
func (s *sieve) scan(ctx context.Context, in format.Input) infer.Scanned {
	in.Name = s.Name
	dialect := infer.Rewritten(s.form.dialect)
	options := format.Options{NullIf: s.form.options.NullIf, AllowDuplicateKeys: dialect.AllowDuplicateKeys}
	scan := json.Scan
	if dialect.Type == evidence.CSV {
		scan = csv.Scan
		options.Delimiter, options.Quote, options.Header, options.SkipLines = dialect.Delimiter, &dialect.Quote, &dialect.Header, new(0)
		options.SkipAfterHeader, options.SkipFooter = new(0), new(0)
	} else {
		options.Expected = &evidence.Expected{Type: evidence.JSON, ArrayRecords: true}
	}
	scanned, err := scan(ctx, in, options)
	if err == nil {
		scanned.Finish()
		scanned.PathFields = s.pathFields
	}
	return infer.Scanned{File: scanned, Err: err}
}

// writeRewritten writes the file in a form that Snowflake reads, without its dropped rows.
func (d *delivery) writeRewritten(ctx context.Context, w io.Writer) error {
	if len(d.form.dropped) == 0 {
		return infer.Rewrite(ctx, d.File, d.form.dialect, d.form.options, w)
	}
	out := bufio.NewWriterSize(w, siftedAtOnce)
	err := d.eachRow(ctx, func(r row) (err error) {
		if !d.form.dropped[r.index] {
			_, err = out.Write(r.text)
		}
		return err
	})
	return errors.Join(err, out.Flush())
}

// eachRow visits the rows of the rewritten file, its header included.
func (d *delivery) eachRow(ctx context.Context, visit func(row) error) error {
	stream := piped(func(w io.Writer) error { return infer.Rewrite(ctx, d.File, d.form.dialect, d.form.options, w) })
	defer stream.Close()
	return d.eachRowIn(bufio.NewReaderSize(stream, siftedAtOnce), visit)
}

func (d *delivery) eachRowIn(lines *bufio.Reader, visit func(row) error) error {
	var r row
	quotes := 0
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // a rewrite ends every line
			return nil
		}
		if err != nil {
			return err
		}
		r.text = append(r.text, line...)
		quotes += bytes.Count(line, []byte(`"`))
		if d.form.dialect.Type == evidence.CSV && quotes%2 == 1 {
			continue // the line ends inside a value
		}
		if err := visit(r); err != nil {
			return err
		}
		r = row{index: r.index + 1, text: r.text[:0]}
	}
}

// piped returns what write writes. Closing the reader ends it.
func piped(write func(io.Writer) error) io.ReadCloser {
	r, w := io.Pipe()
	go func() { w.CloseWithError(write(w)) }()
	return r
}
