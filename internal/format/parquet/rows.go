package parquet

import (
	"fmt"
	"hash"
	"hash/fnv"
	"io"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"terraform-provider-inferred/internal/format"
)

// DigestRows writes a line for each of a file's first rows, up to a limit. Rows with the
// same values give the same line, however they are encoded, compressed and grouped.
func DigestRows(in format.Input, limit int, w io.Writer) error {
	digests, err := digestRows(in, limit)
	if err != nil {
		return in.Errorf(0, "the Parquet data cannot be read") // the library's reason may quote a value
	}
	for _, digest := range digests {
		if _, err := fmt.Fprintln(w, digest.Sum64()); err != nil {
			return err
		}
	}
	return nil
}

func digestRows(in format.Input, limit int) (digests []hash.Hash64, err error) {
	defer func() {
		if recover() != nil { // arrow-go panics on damaged pages
			err = errDamaged
		}
	}()
	properties := parquet.NewReaderProperties(nil)
	properties.BufferedStreamEnabled = true // or it reads each column whole
	reader, err := file.NewParquetReader(io.NewSectionReader(in.At, 0, in.Size), file.WithReadProps(properties))
	if err != nil {
		return nil, err
	}
	for i := 0; i < reader.NumRowGroups() && len(digests) < limit; i++ {
		group := reader.RowGroup(i)
		rows := make([]hash.Hash64, min(group.NumRows(), int64(limit-len(digests))))
		for row := range rows {
			rows[row] = fnv.New64a()
		}
		for column := range group.NumColumns() {
			if err := digestColumn(group, column, rows); err != nil {
				return nil, err
			}
		}
		digests = append(digests, rows...)
	}
	return digests, nil
}

func digestColumn(group *file.RowGroupReader, index int, rows []hash.Hash64) error {
	reader, err := group.Column(index)
	if err != nil {
		return err
	}
	defer reader.Close()
	described := reader.Descriptor()
	present, meaning := described.MaxDefinitionLevel(), []byte(described.Path()+described.LogicalType().String())
	for _, row := range rows {
		_, _ = row.Write(meaning) // which a hash never refuses
	}
	switch column := reader.(type) {
	case *file.BooleanColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.Int32ColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.Int64ColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.Int96ColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.Float32ColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.Float64ColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.ByteArrayColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	case *file.FixedLenByteArrayColumnChunkReader:
		return digestValues(column.ReadBatch, present, rows)
	}
	return errDamaged
}

type batchReader[T parquet.ColumnTypes] func(size int64, values []T, definitions, repetitions []int16) (levels int64, read int, err error)

// digestValues adds a column's values to their rows. A value is there if its definition level is present.
func digestValues[T parquet.ColumnTypes](readBatch batchReader[T], present int16, rows []hash.Hash64) error {
	const batch = 256
	values, definitions, repetitions := make([]T, batch), make([]int16, batch), make([]int16, batch)
	row := -1
	for {
		levels, _, err := readBatch(batch, values, definitions, repetitions)
		if levels == 0 || err != nil {
			return err
		}
		next := 0
		for i := range levels {
			if repetitions[i] == 0 {
				row++
			}
			if row == len(rows) {
				return nil
			}
			if definitions[i] == present {
				fmt.Fprint(rows[row], values[next])
				next++
			}
			_, _ = rows[row].Write([]byte{0, byte(definitions[i]), byte(repetitions[i])})
		}
	}
}
