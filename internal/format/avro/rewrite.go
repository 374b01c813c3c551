package avro

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/declared"
)

const bzip2Name = "bzip2"

// codecs has the ways to compress a block that can be undone here.
var codecs = map[string]func() ocf.Codec{
	"deflate":   func() ocf.Codec { return ocf.DeflateCodec(0) },
	"snappy":    ocf.SnappyCodec,
	"zstandard": func() ocf.Codec { return ocf.MustZstdCodec(nil, nil) },
	bzip2Name:   func() ocf.Codec { return bzip2Codec{} },
}

// Faults in one value. They are the only reasons that are passed on, since the library's may quote a value.
var (
	errNotUTF8      = errors.New("a string is not UTF-8")
	errLongDecimal  = errors.New("a decimal has more digits than its schema declares")
	errOnlyDecoding = errors.New("bzip2 is only read, and only within a limit")
)

// Rewritten returns the dialect of what Rewrite writes.
func Rewritten(evidence.Dialect) evidence.Dialect {
	return evidence.Dialect{Type: evidence.JSON, ArrayRecords: true}
}

// Rewrite writes each record as a line of JSON: decimals exactly, and as strings past 38
// digits; bytes in hexadecimal; dates in ISO 8601; times as the counts that the file holds.
func Rewrite(ctx context.Context, in format.Input, _ evidence.Dialect, _ format.Options, w io.Writer) error {
	reader, err := ocf.NewReader(in.Stream,
		ocf.WithCodec(bzip2Codec{}),
		ocf.WithSchemaOpts(asJSONValues()...),
		ocf.WithMaxBlockBytes(evidence.MaxRecordBytes),
		ocf.WithMaxDecompressedBlockBytes(evidence.MaxRecordBytes))
	if err != nil {
		return in.Errorf(0, "the Avro header cannot be read: %v", err)
	}
	defer reader.Close()

	buffered := bufio.NewWriterSize(w, bufferSize)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for number := int64(1); ctx.Err() == nil; number++ {
		var record any
		if err := reader.Decode(&record); err == io.EOF { //nolint:errorlint // only a bare io.EOF is the clean end
			return buffered.Flush()
		} else if err != nil {
			return in.Errorf(0, "record %d cannot be read: %s", number, reason(err)).Advise("export the file again")
		}
		if err := encoder.Encode(record); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// asJSONValues names each stored type, which also turns off the library's own logical types.
func asJSONValues() []avro.SchemaOpt {
	options := []avro.SchemaOpt{anyName, avro.CustomType{AvroType: "long"}}
	for _, storedAs := range []string{"int", "float", "double", "bytes", "fixed", "string", "map"} {
		options = append(options, avro.CustomType{AvroType: storedAs, Decode: jsonValue})
	}
	return options
}

func reason(err error) string {
	for _, known := range []error{errNotUTF8, errLongDecimal} {
		if errors.Is(err, known) {
			return known.Error()
		}
	}
	return "its block is damaged, cut off or too large"
}

// jsonValue replaces the values that encoding/json would change or refuse.
func jsonValue(value any, t *avro.SchemaNode) (any, error) {
	switch v := value.(type) {
	case []byte:
		return jsonBytes(v, t)
	case int32:
		if isDate(t) {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(v)).Format(time.DateOnly), nil
		}
	case float32:
		return jsonFloat(float64(v)), nil
	case float64:
		return jsonFloat(v), nil
	case string:
		if !utf8.ValidString(v) {
			return nil, errNotUTF8
		}
	case map[string]any:
		for key := range v {
			if !utf8.ValidString(key) {
				return nil, errNotUTF8
			}
		}
	}
	return value, nil
}

func jsonBytes(stored []byte, t *avro.SchemaNode) (any, error) {
	if isPackedUUID(t) {
		return fmt.Sprintf("%x-%x-%x-%x-%x", stored[:4], stored[4:6], stored[6:8], stored[8:10], stored[10:]), nil
	}
	if !isDecimal(t) {
		return hex.EncodeToString(stored), nil
	}
	unscaled := declared.TwosComplement(stored)
	if unscaled.BitLen() > 4*t.Precision || declared.Digits(unscaled) > t.Precision {
		return nil, errLongDecimal
	}
	text := avro.RatFromBytes(stored, t.Scale).FloatString(t.Scale)
	if declared.FitsNumber(t.Precision, t.Scale) {
		return json.Number(text), nil
	}
	return text, nil
}

// jsonFloat always writes an exponent, which makes Snowflake read a double. JSON has no
// NaN or infinity, so those are the strings that a cast to FLOAT takes.
func jsonFloat(f float64) any {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	return json.Number(strconv.FormatFloat(f, 'e', -1, 64))
}

// bzip2Codec adds the one common codec that the library lacks.
type bzip2Codec struct{}

func (bzip2Codec) Name() string                      { return bzip2Name }
func (bzip2Codec) Close() error                      { return nil }
func (bzip2Codec) Compress([]byte) ([]byte, error)   { return nil, errOnlyDecoding }
func (bzip2Codec) Decompress([]byte) ([]byte, error) { return nil, errOnlyDecoding }

func (bzip2Codec) DecompressBounded(stored []byte, limit int64) ([]byte, error) {
	block, err := io.ReadAll(io.LimitReader(bzip2.NewReader(bytes.NewReader(stored)), limit+1))
	if int64(len(block)) > limit {
		return nil, errOnlyDecoding
	}
	return block, err
}
