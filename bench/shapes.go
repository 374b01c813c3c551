//go:build unix

package main

import (
	"path"
	"slices"
)

// shape is one input, and how each program is asked to read it.
type shape struct {
	title, file string
	// The text is head, then records with separator between them, then tail.
	head, separator, tail string
	record                func(*writer)
	bytes                 int // of each file; 0 means the -mb flag
	files                 int // in a folder; 0 means a single file
	// convert makes the file from the shape named by from, instead.
	from    string
	convert converter

	flags           []string
	pyarrow, duckDB string
}

// DuckDB samples unless told otherwise. Where its defaults refuse an input, they are raised.
const (
	duckJSON = "read_json(FILE, sample_size = -1)"
	duckCSV  = "read_csv(FILE, sample_size = -1)"
)

const (
	nested  = "nested.ndjson"
	numeric = "numeric.csv"
	quoted  = "quoted.csv"
)

var shapes = []shape{
	lines("Nested NDJSON", nested, order),
	{title: "Pretty-printed JSON array", file: "pretty.json", head: "[\n", separator: ",\n", tail: "\n]\n", record: prettyOrder, duckDB: duckJSON},
	table("Numeric and date CSV", numeric, tripHeader, trip, "csv"),
	table("Quoted multi-line CSV", quoted, "id,author,title,body,posted\n", review, "csv:multiline"),
	{title: "Nested NDJSON, gzipped", file: nested + ".gz", from: nested, convert: gzipped, pyarrow: "json", duckDB: duckJSON},
	{
		title: "2,000 NDJSON files of 4 KB", file: "small-ndjson", separator: "\n", tail: "\n", record: order, bytes: 4000, files: 2000,
		pyarrow: "json", duckDB: "read_json(FILE, sample_size = -1, union_by_name = true)",
	},

	lines("Flat NDJSON", "flat.ndjson", event),
	lines("NDJSON, 1,000 fields", "wide.ndjson", wideRecord),
	lines("NDJSON, sparse and shuffled keys", "shuffled.ndjson", sparseRecord),
	lines("NDJSON, non-ASCII text", "unicode.ndjson", unicodeRecord),
	lines("NDJSON, long strings with escapes", "strings.ndjson", article),
	lines("NDJSON, arrays of floats", "floats.ndjson", embedding),
	{title: "JSON array on one line", file: "compact.json", head: "[", separator: ",", tail: "]", record: order, duckDB: duckJSON},
	{
		title: "JSON under `records_path`", file: "envelope.json", head: `{"page":1,"data":{"items":[`, separator: ",", tail: "]}}", record: order,
		flags: []string{"--records-path", "data.items"}, duckDB: "read_json(FILE, sample_size = -1, maximum_object_size = 1000000000)",
	},
	{title: "Nested NDJSON, zstd", file: nested + ".zst", from: nested, convert: zstandard, pyarrow: "json", duckDB: duckJSON},
	{title: "Nested NDJSON, 1 KB", file: "tiny.ndjson", separator: "\n", tail: "\n", record: order, bytes: 1000, pyarrow: "json", duckDB: duckJSON},
	{title: "Nested NDJSON, ten times the size", file: "huge.ndjson", from: nested, convert: tenfold, pyarrow: "json"},

	table("CSV of UUIDs, addresses and US dates", "requests.csv", "id,trace,address,at\n", request, "csv"),
	table("CSV of 17-digit floats", "floats.csv", "id,x,y,z\n", measurement, "csv"),
	table("CSV of contacts, every field quoted", "contacts.csv", contactHeader, contact, "csv"),
	table("CSV of amounts and phone numbers", "amounts.csv", "id,price,balance,rate,phone\n", payment, "csv"),
	table("CSV, 1,000 columns", "wide.csv", wideHeader(), wideRow, "csv"),
	{
		title: "Quoted CSV in Windows-1252", file: "windows-1252.csv", from: quoted, convert: windows1252,
		flags: []string{"--encoding", "windows-1252"}, pyarrow: "csv:multiline:cp1252",
	},
	{title: "Numeric CSV in UTF-16", file: "utf-16.csv", from: numeric, convert: utf16, pyarrow: "csv::utf-16"},
	{
		title: "2,000 CSV files of 4 KB", file: "small-csv", head: tripHeader, separator: "\n", tail: "\n", record: trip, bytes: 4000, files: 2000,
		pyarrow: "csv", duckDB: "read_csv(FILE, sample_size = -1, union_by_name = true)",
	},

	{title: "Workbook of 500,000 rows (python-calamine for pyarrow)", file: "numeric.xlsx", from: numeric, convert: byPyarrow, pyarrow: "calamine"},
	{title: "Parquet (footer only)", file: "numeric.parquet", from: numeric, convert: byPyarrow, pyarrow: "parquet", duckDB: "read_parquet(FILE)"},
	{title: "ORC (footer only)", file: "numeric.orc", from: numeric, convert: byPyarrow, pyarrow: "orc"},
	{title: "Avro (block headers only)", file: "lines.avro", from: numeric, convert: avroOfLines},
}

func lines(title, file string, record func(*writer)) shape {
	return shape{title: title, file: file, separator: "\n", tail: "\n", record: record, pyarrow: "json", duckDB: duckJSON}
}

func table(title, file, header string, record func(*writer), pyarrow string) shape {
	return shape{title: title, file: file, head: header, separator: "\n", tail: "\n", record: record, pyarrow: pyarrow, duckDB: duckCSV}
}

func (s shape) writtenByPeer() bool {
	return slices.Contains([]string{".parquet", ".orc", ".xlsx"}, path.Ext(s.file))
}
