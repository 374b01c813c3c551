package parquet

import (
	"context"
	"encoding/binary"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/spool"
)

const (
	// rowsAtOnce bounds memory. Most row groups are smaller, so only one column is open at a time.
	rowsAtOnce   = 1 << 20
	levelsAtOnce = 1024
)

// The library's reasons may quote a value.
var errUnreadable error = format.Fault("the Parquet data cannot be read")

// WriteRows writes a digest of each row. Rows with the same values give the same bytes,
// however they are encoded, compressed and grouped, and in whatever order their columns are.
func WriteRows(ctx context.Context, in format.Input, w io.Writer) error {
	var copied spool.Spool
	defer copied.Close()
	if err := in.Localize(&copied); err != nil { // or each column would cost a request
		return err
	}
	return writeRows(ctx, io.NewSectionReader(in.At, 0, in.Size), w)
}

func writeRows(ctx context.Context, stored *io.SectionReader, w io.Writer) (err error) {
	defer func() {
		if recover() != nil { // arrow-go panics on damaged pages
			err = errUnreadable
		}
	}()
	properties := parquet.NewReaderProperties(nil)
	properties.BufferedStreamEnabled = true // or it reads each column whole
	reader, err := file.NewParquetReader(stored, file.WithReadProps(properties))
	if err != nil {
		return errUnreadable
	}
	for i := range reader.NumRowGroups() {
		if err := writeGroup(ctx, reader.RowGroup(i), w); err != nil {
			return err
		}
	}
	return nil
}

func writeGroup(ctx context.Context, group *file.RowGroupReader, w io.Writer) error {
	columns := make([]column, group.NumColumns())
	for left := group.NumRows(); left > 0; left -= rowsAtOnce {
		digests := make([]uint64, min(left, rowsAtOnce))
		for i := range columns {
			if err := ctx.Err(); err != nil {
				return err
			}
			if columns[i] == nil {
				columns[i] = openColumn(group, i)
			}
			if columns[i] == nil || !columns[i].addTo(digests) {
				return errUnreadable
			}
			if left <= rowsAtOnce {
				_ = columns[i].Close() // which only hands back buffers
				columns[i] = nil
			}
		}
		if err := binary.Write(w, binary.LittleEndian, digests); err != nil {
			return err
		}
	}
	return nil
}

// column is one column of a row group, which is read from its first row to its last.
type column interface {
	// addTo mixes the next rows' values into their digests, and reports whether it had them all.
	addTo(digests []uint64) bool
	io.Closer
}

// openColumn returns nil for a column that cannot be read.
func openColumn(group *file.RowGroupReader, index int) column {
	chunk, err := group.Column(index)
	if err != nil {
		return nil
	}
	switch reader := chunk.(type) {
	case *file.BooleanColumnChunkReader:
		return newCursor(reader, mixBoolean)
	case *file.Int32ColumnChunkReader:
		return newCursor(reader, mixInteger[int32])
	case *file.Int64ColumnChunkReader:
		return newCursor(reader, int64Mixer(reader.Descriptor()))
	case *file.Float32ColumnChunkReader:
		return newCursor(reader, mixFloat[float32])
	case *file.Float64ColumnChunkReader:
		return newCursor(reader, mixFloat[float64])
	case *file.Int96ColumnChunkReader:
		return newCursor(reader, func(value parquet.Int96, digest uint64) uint64 { return mixBytes(value[:], digest) })
	case *file.ByteArrayColumnChunkReader:
		return newCursor(reader, bytesMixer[parquet.ByteArray](reader.Descriptor()))
	case *file.FixedLenByteArrayColumnChunkReader:
		return newCursor(reader, bytesMixer[parquet.FixedLenByteArray](reader.Descriptor()))
	}
	return nil
}

type columnReader[T parquet.ColumnTypes] interface {
	file.ColumnChunkReader
	ReadBatch(size int64, values []T, definitions, repetitions []int16) (levels int64, read int, err error)
}

// cursor walks a column's levels. A repetition level of 0 starts a row, and only the greatest
// definition level has a value.
type cursor[T parquet.ColumnTypes] struct {
	columnReader[T]
	mix     func(value T, digest uint64) uint64
	meaning uint64

	values                   [levelsAtOnce]T
	definitions, repetitions [levelsAtOnce]int16
	levels                   int
	nextLevel, nextValue     int
}

func newCursor[T parquet.ColumnTypes](reader columnReader[T], mix func(T, uint64) uint64) column {
	return &cursor[T]{columnReader: reader, mix: mix, meaning: meaningOf(reader.Descriptor())}
}

func (c *cursor[T]) addTo(digests []uint64) bool {
	present := c.Descriptor().MaxDefinitionLevel()
	row, lastRow := -1, len(digests)-1
	var cell uint64 // the digest of the row's values in this column so far
	for ; c.nextLevel < c.levels || c.refill(); c.nextLevel++ {
		repetition, missing := c.repetitions[c.nextLevel], present-c.definitions[c.nextLevel]
		if repetition == 0 {
			if row == lastRow {
				return true
			}
			row, cell = row+1, 0
		}
		before, seed := cell, cell+c.meaning+uint64(repetition)
		switch {
		case missing == 0:
			cell = c.mix(c.values[c.nextValue], seed)
			c.nextValue++
		case missing < present: // a null column adds nothing, so a file may gain one
			cell = mixInteger(int64(missing), ^seed) // inverted, to differ from that number as a value
		}
		digests[row] += cell - before
	}
	return row == lastRow && c.Err() == nil
}

func (c *cursor[T]) refill() bool {
	levels, _, err := c.ReadBatch(levelsAtOnce, c.values[:], c.definitions[:], c.repetitions[:])
	c.levels, c.nextLevel, c.nextValue = int(levels), 0, 0
	return levels > 0 && err == nil
}
