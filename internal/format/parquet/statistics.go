package parquet

import (
	"math/big"
	"slices"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"terraform-provider-inferred/internal/format/declared"
)

// statistics reads what the row groups say of one leaf. Any of them may say nothing.
type statistics struct {
	meta     *metadata.FileMetaData
	leaf     int
	physical parquet.Type
}

// chunk is what one row group says.
type chunk struct {
	noNulls, onlyNulls bool
	bounds             [][]byte // the least and the greatest value, if known
}

func (s statistics) chunk(group int, signed bool) chunk {
	rowGroup := s.meta.RowGroups[group]
	if rowGroup.NumRows == 0 {
		return chunk{noNulls: true, onlyNulls: true}
	}
	column := rowGroup.Columns[s.leaf].MetaData
	if column == nil || column.Statistics == nil {
		return chunk{}
	}
	var c chunk
	stats := column.Statistics
	if stats.NullCount != nil {
		c.noNulls, c.onlyNulls = *stats.NullCount == 0, *stats.NullCount == column.NumValues
	}
	switch {
	case len(stats.MinValue) > 0 && len(stats.MaxValue) > 0:
		c.bounds = [][]byte{stats.MinValue, stats.MaxValue}
	case len(stats.Min) > 0 && len(stats.Max) > 0 && signed && s.littleEndian():
		// The older fields were sorted rightly only for signed integers.
		c.bounds = [][]byte{stats.Min, stats.Max}
	}
	return c
}

func (s statistics) littleEndian() bool {
	return s.physical == parquet.Types.Int32 || s.physical == parquet.Types.Int64
}

// full reports whether the leaf is known to have no nulls.
func (s statistics) full() bool {
	for group := range s.meta.RowGroups {
		if !s.chunk(group, true).noNulls {
			return false
		}
	}
	return true
}

// countsNulls reports whether every row group says how many nulls each leaf has.
func countsNulls(meta *metadata.FileMetaData) bool {
	for _, group := range meta.RowGroups {
		for _, chunk := range group.Columns {
			column := chunk.MetaData
			if column == nil || column.Statistics == nil || column.Statistics.NullCount == nil {
				return false
			}
		}
	}
	return true
}

// largest returns the greatest absolute value of integers or unscaled decimals, or limit if it is not known.
func (s statistics) largest(signed bool, limit *big.Int) *big.Int {
	largest := new(big.Int)
	for group := range s.meta.RowGroups {
		c := s.chunk(group, signed)
		if c.bounds == nil && !c.onlyNulls {
			return limit
		}
		for _, bound := range c.bounds {
			if n := s.number(bound, signed); n.CmpAbs(largest) > 0 {
				largest.Abs(n)
			}
		}
	}
	if largest.Cmp(limit) > 0 {
		return limit
	}
	return largest
}

func (s statistics) number(stored []byte, signed bool) *big.Int {
	if s.littleEndian() {
		stored = slices.Clone(stored)
		slices.Reverse(stored)
	}
	if signed {
		return declared.TwosComplement(stored)
	}
	return new(big.Int).SetBytes(stored)
}
