package load

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"slices"
	"strconv"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format/parquet"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/source"
	"terraform-provider-inferred/internal/sqlgen"
)

// Some files that gain a row no longer begin with their old bytes: a workbook, or a report
// with its totals at the end. For those the ledger also has a hash of the rows themselves.

// isContainer reports whether a file's bytes may differ each time the same rows are saved.
func isContainer(dialect evidence.Dialect) bool {
	return slices.Contains([]evidence.FileType{evidence.XLSX, evidence.Avro, evidence.Parquet}, dialect.StoredType())
}

// enclosesRows reports whether a file has more than its rows, and so does not just grow at its end.
func enclosesRows(dialect evidence.Dialect) bool {
	return isContainer(dialect) || dialect.RecordsPath != "" || dialect.SkipLines > 0 || dialect.FooterAt > 0
}

// hashedLines is how many lines of rows a hash covers at most. It is less where they are costly to decode.
func hashedLines(dialect evidence.Dialect) int {
	if dialect.Type == evidence.Parquet || dialect.Type == evidence.Avro {
		return 1000
	}
	return 100_000
}

var errEnough = errors.New("enough rows are hashed")

// lineHasher hashes what is written to it, and visits the hash at the end of each line.
type lineHasher struct {
	sum   hash.Hash
	left  int
	visit func(hash string)
}

func (h *lineHasher) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		h.sum.Write(line)
		if line[len(line)-1] != '\n' {
			break
		}
		h.visit(comparedSum(h.sum))
		if h.left--; h.left == 0 {
			return 0, errEnough
		}
	}
	return len(text), nil
}

// coverage is how much of a file's rows was hashed.
type coverage int

const (
	// unread is for a file whose rows cannot be read. Its check says why, if that is a fault.
	unread coverage = iota
	everyRow
	upToLimit
)

// hashRows visits the hash of a file's rows up to each of them.
func (j *job) hashRows(ctx context.Context, f *file, dialect evidence.Dialect, visit func(hash string)) (_ coverage, err error) {
	hasher := &lineHasher{sum: sha256.New(), left: hashedLines(dialect), visit: visit}
	switch {
	case f.opaque || dialect.Type == evidence.ORC:
		return unread, nil
	case dialect.Type == evidence.Parquet:
		err = digestParquet(ctx, f.File, hasher.left, hasher)
	default:
		err = infer.Rewrite(ctx, f.File, dialect, j.Ref.ReadOptions(), hasher)
	}
	_, malformed := finding.In(err)
	switch {
	case hasher.left == 0:
		return upToLimit, nil
	case malformed:
		return unread, nil
	}
	return everyRow, err
}

// digestParquet leaves out a file in a bucket, where each column would cost a request.
func digestParquet(ctx context.Context, file source.File, limit int, w io.Writer) error {
	opened, err := file.Open(ctx)
	if err != nil {
		return err
	}
	defer opened.Close()
	if opened.At == nil || !opened.Local {
		return nil
	}
	return parquet.DigestRows(opened.Input, limit, w)
}

// hashDeliveredRows finds what the ledger is to know the deliveries' rows by.
func (j *job) hashDeliveredRows(ctx context.Context) error {
	return inParallel(ctx, j.deliveries, func(ctx context.Context, d *delivery) (err error) {
		if d.outcome == sqlgen.Loaded || d.outcome == sqlgen.Found {
			d.rowsHash, err = j.rowsHashOf(ctx, d.file, d.form.dialect)
		}
		return err
	})
}

// hashRememberedRows does the same for known files that were loaded without a ledger.
// It leaves out those that would have to be downloaded, since they may be all that a feed ever sent.
func (j *job) hashRememberedRows(ctx context.Context, known []*arrival) error {
	if !enclosesRows(j.Ref.Dialect) {
		return nil
	}
	known = slices.DeleteFunc(known, func(a *arrival) bool {
		_, local := a.LocalPath()
		return !local || a.earlier[0].RowsHash != ""
	})
	return inParallel(ctx, j.readable(ctx, known), func(ctx context.Context, f *rowsOfFile) (err error) {
		f.earlier[0].RowsHash, err = j.rowsHashOf(ctx, f.file, f.dialect)
		return err
	})
}

// rowsHashOf returns "" for a file that needs none, or whose rows cannot be read.
func (j *job) rowsHashOf(ctx context.Context, f *file, dialect evidence.Dialect) (string, error) {
	switch {
	case j.Mode == Replace:
		return "", nil
	case f.opaque:
		return f.sizeHash(), nil
	case !enclosesRows(dialect):
		return "", nil
	}
	var last string
	covered, err := j.hashRows(ctx, f, dialect, func(hash string) { last = hash })
	if covered == unread {
		return "", err
	}
	return last, err
}

// sizeHash stands for the rows of a file that is never read.
func (f *file) sizeHash() string { return digest(rowsDigits, strconv.FormatInt(f.Size, 10)) }
