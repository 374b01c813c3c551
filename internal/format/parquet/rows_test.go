package parquet

import (
	"bytes"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"terraform-provider-inferred/internal/format"
)

func rowsOf(t *testing.T, content []byte) []byte {
	t.Helper()
	var rows bytes.Buffer
	if err := WriteRows(t.Context(), format.Input{Stream: bytes.NewReader(content)}, &rows); err != nil {
		t.Fatal(err)
	}
	return rows.Bytes()
}

func saveRecords(t *testing.T, records []string, rowsInGroup int64, options ...parquet.WriterProperty) []byte {
	t.Helper()
	fields := []arrow.Field{
		{Name: "n", Type: arrow.PrimitiveTypes.Int32, Nullable: true},
		{Name: "x", Type: arrow.PrimitiveTypes.Float64, Nullable: true},
		{Name: "ok", Type: arrow.FixedWidthTypes.Boolean, Nullable: true},
		{Name: "price", Type: &arrow.Decimal128Type{Precision: 30, Scale: 2}, Nullable: true},
		{Name: "tags", Type: arrow.ListOf(arrow.ListOf(arrow.BinaryTypes.String)), Nullable: true},
	}
	return saveFields(t, fields, records, rowsInGroup, options...)
}

func saveFields(t *testing.T, fields []arrow.Field, records []string, rowsInGroup int64, options ...parquet.WriterProperty) []byte {
	t.Helper()
	table, err := array.TableFromJSON(memory.DefaultAllocator, arrow.NewSchema(fields, nil), []string{"[" + strings.Join(records, ",") + "]"})
	var out bytes.Buffer
	if err == nil {
		err = pqarrow.WriteTable(table, &out, rowsInGroup, parquet.NewWriterProperties(options...), pqarrow.DefaultWriterProps())
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

var distinctRecords = []string{
	`{}`, `{"n":0}`, `{"n":1}`, `{"price":"0.01"}`, `{"price":"2.55"}`, `{"price":"-0.01"}`,
	`{"x":0}`, `{"x":0.1}`, `{"ok":true}`, `{"ok":false}`, `{"price":"1.50"}`, `{"price":"1.51"}`,
	`{"tags":[]}`, `{"tags":[null]}`, `{"tags":[[]]}`, `{"tags":[[null]]}`, `{"tags":[[""]]}`,
	`{"tags":[["ab"]]}`, `{"tags":[["a","b"]]}`, `{"tags":[["b","a"]]}`, `{"tags":[["a"],["b"]]}`,
}

func TestRowsThatDifferHaveOtherDigests(t *testing.T) {
	seen := map[string]string{}
	for _, record := range distinctRecords {
		digest := string(rowsOf(t, saveRecords(t, []string{record}, 1)))
		if other, found := seen[digest]; found {
			t.Errorf("%s has the digest of %s", record, other)
		}
		seen[digest] = record
	}
}

func TestDigestsDoNotDependOnStorage(t *testing.T) {
	var records []string
	for range 200 {
		records = append(records, distinctRecords...)
	}
	want := bytes.Repeat(rowsOf(t, saveRecords(t, distinctRecords, 1)), 200)
	for name, content := range map[string][]byte{
		"one group":   saveRecords(t, records, 1<<20),
		"small pages": saveRecords(t, records, 1001, parquet.WithDataPageSize(64), parquet.WithBatchSize(7), parquet.WithDictionaryDefault(false)),
		"version 2":   saveRecords(t, records, 777, parquet.WithDataPageVersion(parquet.DataPageV2), parquet.WithCompression(compress.Codecs.Zstd)),
	} {
		if !bytes.Equal(rowsOf(t, content), want) {
			t.Errorf("%s gives other digests", name)
		}
	}
}

func TestDigestsDoNotDependOnTheWriter(t *testing.T) {
	records := []string{`{"n":-1,"price":"-1.29","at":"2031-03-14T08:00:01.5Z"}`, `{"price":"1.28"}`, `{"price":"0"}`}
	one := saveFields(t, []arrow.Field{
		{Name: "n", Type: arrow.PrimitiveTypes.Int16, Nullable: true},
		{Name: "price", Type: &arrow.Decimal128Type{Precision: 30, Scale: 2}},
		{Name: "at", Type: arrow.FixedWidthTypes.Timestamp_ms, Nullable: true},
	}, records, 10)
	other := saveFields(t, []arrow.Field{
		{Name: "at", Type: arrow.FixedWidthTypes.Timestamp_ns, Nullable: true},
		{Name: "added", Type: arrow.ListOf(arrow.BinaryTypes.String), Nullable: true},
		{Name: "price", Type: &arrow.Decimal128Type{Precision: 9, Scale: 2}, Nullable: true},
		{Name: "n", Type: arrow.PrimitiveTypes.Int64, Nullable: true},
	}, records, 10, parquet.WithStoreDecimalAsInteger(true))
	if !bytes.Equal(rowsOf(t, one), rowsOf(t, other)) {
		t.Error("other widths, units and columns give other digests")
	}

	values := []*int64{new(int64(7))}
	plain := write(t, false, []schema.Node{leaf("a", optional, nil, int64Type)}, values)
	annotated := write(t, false, []schema.Node{leaf("a", optional, schema.NewIntLogicalType(64, true), int64Type)}, values)
	if !bytes.Equal(rowsOf(t, plain), rowsOf(t, annotated)) {
		t.Error("an annotated integer gives another digest")
	}
}

func TestDigestsOfAGroupThatIsReadInParts(t *testing.T) {
	values := make([]*int64, rowsAtOnce+10)
	for i := range values {
		if i%3 != 0 {
			values[i] = new(int64(i % 1000))
		}
	}
	fields := []schema.Node{leaf("a", optional, nil, int64Type)}
	whole, halved := write(t, false, fields, values), write(t, false, fields, values[:rowsAtOnce/2], values[rowsAtOnce/2:])
	if got := rowsOf(t, whole); len(got) != 8*len(values) || !bytes.Equal(got, rowsOf(t, halved)) {
		t.Errorf("%d bytes of digests, or other ones than in smaller groups", len(got))
	}
}

func TestDamagedPagesAreAFault(t *testing.T) {
	content := saveRecords(t, distinctRecords, 100)
	clear(content[len(magic):100])
	if err := WriteRows(t.Context(), format.Input{Stream: bytes.NewReader(content)}, &bytes.Buffer{}); err == nil || err.Error() != errUnreadable.Error() {
		t.Errorf("got %v", err)
	}
}
