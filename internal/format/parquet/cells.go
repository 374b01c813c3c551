package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/zeebo/xxh3"
)

// Writers store one value in different ways. What is mixed into a row's digest is the same for all of them.

// meaningOf stands for a column's name, and for as much of its type as says what a stored value means.
func meaningOf(described *schema.Column) uint64 {
	kind := described.LogicalType().String()
	switch logical := described.LogicalType().(type) {
	case schema.IntLogicalType:
		if logical.IsSigned() {
			kind = schema.NoLogicalType{}.String()
		}
	case schema.DecimalLogicalType:
		kind = fmt.Sprint("decimal ", logical.Scale())
	case schema.TimestampLogicalType:
		kind = fmt.Sprint("timestamp ", logical.IsAdjustedToUTC())
	}
	path := strings.ReplaceAll(described.Path(), ".list.item", ".list.element")
	return xxh3.HashString(path + " " + kind)
}

// int64Mixer counts timestamps in nanoseconds. One that overflows still differs from its neighbours.
func int64Mixer(described *schema.Column) func(int64, uint64) uint64 {
	timestamp, ok := described.LogicalType().(schema.TimestampLogicalType)
	if !ok {
		return mixInteger[int64]
	}
	nanoseconds := int64(math.Pow10(fractionDigits[schema.TimeUnitNanos] - fractionDigits[timestamp.TimeUnit()]))
	return func(value int64, digest uint64) uint64 { return mixInteger(value*nanoseconds, digest) }
}

func bytesMixer[T ~[]byte](described *schema.Column) func(T, uint64) uint64 {
	if _, ok := described.LogicalType().(schema.DecimalLogicalType); ok {
		return mixDecimal[T]
	}
	return mixBytes[T]
}

// mixDecimal takes a big-endian number of any width as the integer that other writers store.
func mixDecimal[T ~[]byte](value T, digest uint64) uint64 {
	for len(value) > 1 && int8(value[0]) == int8(value[1])>>7 { // the first byte only repeats the sign
		value = value[1:]
	}
	if len(value) == 0 || len(value) > 8 {
		return mixBytes(value, digest)
	}
	number := int64(int8(value[0]))
	for _, b := range value[1:] {
		number = number<<8 | int64(b)
	}
	return mixInteger(number, digest)
}

func mixBytes[T ~[]byte](value T, digest uint64) uint64 { return xxh3.HashSeed(value, digest) }

func mixInteger[T int32 | int64 | uint64](value T, digest uint64) uint64 {
	var stored [8]byte
	binary.LittleEndian.PutUint64(stored[:], uint64(value))
	return xxh3.HashSeed(stored[:], digest)
}

func mixFloat[T float32 | float64](value T, digest uint64) uint64 {
	return mixInteger(math.Float64bits(float64(value)), digest)
}

func mixBoolean(value bool, digest uint64) uint64 {
	if value {
		return mixInteger(uint64(1), digest)
	}
	return mixInteger(uint64(0), digest)
}
