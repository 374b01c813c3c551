package load

import (
	"context"
	"io"
	"slices"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/avro"
	"terraform-provider-inferred/internal/format/parquet"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/sqlgen"
)

// Some files that gain a row no longer begin with their old bytes: a workbook, or a report
// with its totals at the end. For those the ledger also has the hash and length of the rows
// alone, written out so that they do only grow at their end.

// isContainer reports whether a file's bytes may differ each time the same rows are saved.
func isContainer(dialect evidence.Dialect) bool {
	return slices.Contains([]evidence.FileType{evidence.XLSX, evidence.Avro, evidence.Parquet}, dialect.StoredType())
}

// enclosesRows reports whether a file has more than its rows, and so does not just grow at its end.
func enclosesRows(dialect evidence.Dialect) bool {
	return isContainer(dialect) || dialect.RecordsPath != "" || dialect.SkipLines > 0 || dialect.FooterAt > 0
}

// rowWriters are for the types that cannot be rewritten as text, or only slowly.
var rowWriters = map[evidence.FileType]func(context.Context, format.Input, io.Writer) error{
	evidence.Parquet: parquet.WriteRows,
	evidence.Avro:    avro.WriteRows,
}

func (j *job) writeRows(ctx context.Context, f *file, dialect evidence.Dialect, w io.Writer) error {
	if dialect.Type == evidence.JSON {
		w = withoutBlanks{w}
	}
	write := rowWriters[dialect.Type]
	if write == nil {
		return infer.Rewrite(ctx, f.File, dialect, j.Ref.ReadOptions(), w)
	}
	opened, err := f.Open(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	return write(ctx, opened.Input, w)
}

// withoutBlanks makes records alike however they are indented. It drops the blanks in strings too,
// which is safe because JSON with the rows of a loaded file is never skipped without asking.
type withoutBlanks struct{ io.Writer }

func (w withoutBlanks) Write(p []byte) (int, error) {
	_, err := w.Writer.Write(slices.DeleteFunc(slices.Clone(p), func(b byte) bool { return b == ' ' || b == '\t' }))
	return len(p), err
}

// hashRows sets a file's ownRows, and visits what they were at some ascending lengths, before it grew.
// It passes over a file whose rows cannot be read. Its check says why, if that is a fault.
func (j *job) hashRows(ctx context.Context, f *file, dialect evidence.Dialect, lengths []int64, visit func(content)) error {
	if dialect.Type == evidence.ORC {
		return nil
	}
	hasher := newCutHasher(cutsFor(lengths, false), visit)
	err := j.writeRows(ctx, f, dialect, hasher)
	if _, malformed := finding.In(err); malformed {
		return nil
	}
	if err == nil {
		f.ownRows = hasher.whole()
	}
	return err
}

// hashDeliveredRows finds what the ledger is to know the deliveries' rows by.
func (j *job) hashDeliveredRows(ctx context.Context) error {
	return inParallel(ctx, j.deliveries, func(ctx context.Context, d *delivery) (err error) {
		if d.outcome == sqlgen.Loaded || d.outcome == sqlgen.Found {
			d.recordedRows, err = j.rowsToRecord(ctx, d.file, d.form.dialect)
		}
		return err
	})
}

// Remote files that were loaded without a ledger may be all that a feed ever sent.
// So only the newest are downloaded, which are those that may still grow.
const (
	maxRememberedFiles = 100
	maxRememberedBytes = 1 << 30
)

func worthReading(known []*arrival) (chosen []*arrival) {
	slices.SortStableFunc(known, func(a, b *arrival) int { return b.Modified.Compare(a.Modified) })
	files, size := 0, int64(0)
	for _, a := range known {
		if _, local := a.LocalPath(); !local {
			if a.opaque || files == maxRememberedFiles || size+a.Size > maxRememberedBytes {
				continue
			}
			files, size = files+1, size+a.Size
		}
		chosen = append(chosen, a)
	}
	return chosen
}

// identifyRemembered finds the content and rows of known files that were loaded without a ledger.
// The first release knew a file only by its checksum or its stored bytes, which do not show that it has grown.
// One that cannot be read, as in cold storage, stays known in that way.
func (j *job) identifyRemembered(ctx context.Context, known []*arrival) error {
	known = worthReading(known)
	err := inParallel(ctx, known, func(ctx context.Context, a *arrival) error {
		if a.Length > 0 {
			return nil
		}
		if read, err := j.contentOf(ctx, a.file); err == nil {
			a.content = read
		}
		return ctx.Err()
	})
	if err != nil || !enclosesRows(j.Ref.Dialect) {
		return err
	}
	known = slices.DeleteFunc(known, func(a *arrival) bool { return a.earlier[0].RowsHash != "" })
	return inParallel(ctx, j.readable(ctx, known), func(ctx context.Context, f *rowsOfFile) error {
		if rows, err := j.rowsToRecord(ctx, f.file, f.dialect); err == nil {
			f.earlier[0].RowsHash, f.earlier[0].RowsLength = rows.Hash, rows.Length
		}
		return ctx.Err()
	})
}

// rowsToRecord returns nothing for a file that is known well enough by its bytes, and just the size of one that is never read.
func (j *job) rowsToRecord(ctx context.Context, f *file, dialect evidence.Dialect) (rows content, err error) {
	switch {
	case j.Mode == Replace:
		return content{}, nil
	case f.opaque:
		return content{Length: f.Size}, nil
	case !enclosesRows(dialect):
		return content{}, nil
	case f.ownRows.Hash == "":
		err = j.hashRows(ctx, f, dialect, nil, nil)
	}
	return f.ownRows, err
}
