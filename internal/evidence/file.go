package evidence

import (
	"slices"

	"terraform-provider-inferred/internal/finding"
)

// MaxNameBytes is the limit on the length of a header cell, or of a key that names a field.
const MaxNameBytes = 16 << 10

// FileType is a file format that is read.
type FileType string

// The file types that Snowflake loads, and so those of a Dialect.
const (
	CSV     FileType = "csv"
	JSON    FileType = "json"
	Parquet FileType = "parquet"
	Avro    FileType = "avro"
	ORC     FileType = "orc"
)

// XLSX is an Excel workbook, which only the provider reads.
const XLSX FileType = "xlsx"

// Loaded is the type in which Snowflake gets a file of this type.
func (t FileType) Loaded() FileType {
	if t == XLSX {
		return CSV
	}
	return t
}

// Compression wraps a whole file. The empty value means none.
type Compression string

// The compressions that are read.
const (
	Gzip       Compression = "gzip"
	Zstd       Compression = "zstd"
	Bzip2      Compression = "bzip2"
	Deflate    Compression = "deflate"
	RawDeflate Compression = "raw_deflate"
	Brotli     Compression = "brotli"
)

// ShortRows says what becomes of a CSV row that lacks its last fields.
type ShortRows string

// The choices. The empty value refuses too.
const (
	RefuseShortRows ShortRows = "error"
	PadShortRows    ShortRows = "pad"
)

// ShortRowChoices lists them.
var ShortRowChoices = []ShortRows{RefuseShortRows, PadShortRows}

// Log is a kind of server log, in which LogNull stands for a missing value. The empty value means none.
type Log string

// The kinds of log.
const (
	// DirectiveLog names its fields in a #Fields line, and has other lines that start with #.
	DirectiveLog Log = "directives"
	// SpacedLog is split at spaces, and may have its times in brackets.
	SpacedLog Log = "spaced"
)

// LogNull is how logs write a missing value.
const LogNull = "-"

// NullIf returns the texts that are null in such a file, given those that the user listed.
func (l Log) NullIf(listed []string) []string {
	if l == "" || slices.Contains(listed, LogNull) {
		return listed
	}
	return append(slices.Clip(listed), LogNull)
}

// WrapperKeys are the keys of the objects in which MongoDB writes a scalar.
var WrapperKeys = []string{"$oid", "$date", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal"}

// ReadOptions are the user's settings for reading files. What is unset is detected.
type ReadOptions struct {
	Type      FileType `json:"type,omitempty"`
	Delimiter string   `json:"delimiter,omitempty"`
	Quote     *string  `json:"quote,omitempty"` // empty: quotes are data
	Escape    string   `json:"escape,omitempty"`
	Header    *bool    `json:"header,omitempty"`
	SkipLines *int     `json:"skip_lines,omitempty"`
	Encoding  string   `json:"encoding,omitempty"`
	Sheet     string   `json:"sheet,omitempty"`
	// SkipAfterHeader and SkipFooter count lines. 0 says that the first or last rows are data, whatever they look like.
	SkipAfterHeader *int      `json:"skip_after_header,omitempty"`
	SkipFooter      *int      `json:"skip_footer,omitempty"`
	ShortRows       ShortRows `json:"short_rows,omitempty"`
	// SkipMatching is a regular expression for the rows to leave out.
	SkipMatching string `json:"skip_matching,omitempty"`
	// KeepWrappers reads MongoDB's wrappers, such as {"$oid": ...}, as objects.
	KeepWrappers bool `json:"keep_wrappers,omitempty"`
	// NullIf lists texts that are null in every column, matched exactly.
	NullIf             []string `json:"null_if,omitempty"`
	RecordsPath        string   `json:"records_path,omitempty"`
	AllowDuplicateKeys bool     `json:"allow_duplicate_keys,omitempty"`
	// PartitionColumns, unless it is false, makes columns of key=value folders, and PathPattern of its named groups.
	PartitionColumns *bool  `json:"partition_columns,omitempty"`
	PathPattern      string `json:"path_pattern,omitempty"`

	// MaxRecords stops the scan of each file early; 0 reads every record.
	MaxRecords int64 `json:"-"`
	// SkipMalformed leaves out and counts CSV rows of another width and JSON lines that do not parse.
	SkipMalformed bool `json:"-"`
	// NumbersAsText lists paths of keys from a JSON record. A rewrite puts the numbers there in quotes.
	NumbersAsText [][]string `json:"-"`
	// Unless they are nil, a rewrite keeps only the values at KeptPaths of a JSON record, and in
	// the CSV columns that KeptColumns marks. Those of other columns become null.
	KeptPaths   [][]string `json:"-"`
	KeptColumns []bool     `json:"-"`
	// Expected is nil for a table's first files, whose dialect is detected.
	Expected *Expected `json:"-"`
}

// Stored returns the options that a contract keeps, without those that hold for one run.
func (o ReadOptions) Stored() ReadOptions {
	o.MaxRecords, o.SkipMalformed, o.Expected = 0, false, nil
	if len(o.NullIf) == 0 {
		o.NullIf = nil
	}
	return o
}

// Dialect is how one file was read, and so how Snowflake must read it. It is comparable.
type Dialect struct {
	Type        FileType    `json:"type"`
	Compression Compression `json:"compression,omitempty"`
	// Encoding is the lower-case IANA name, and empty for UTF-8.
	Encoding string `json:"encoding,omitempty"`

	Delimiter string `json:"delimiter,omitempty"`
	Quote     string `json:"quote,omitempty"`  // empty when quotes are data
	Escape    string `json:"escape,omitempty"` // empty when quotes are only doubled
	Header    bool   `json:"header,omitempty"`
	// SkipLines counts the physical lines above the header, or above the data if there is none.
	SkipLines int `json:"skip_lines,omitempty"`
	// HeaderLines counts the physical lines that the header takes, with any that are skipped below it.
	HeaderLines int `json:"header_lines,omitempty"`
	// PaddedHeader means that some name lost spaces around it, which Snowflake would keep.
	PaddedHeader bool `json:"padded_header,omitempty"`
	// RowNames means that the header lacks a cell above the first column, as R writes it.
	RowNames bool `json:"row_names,omitempty"`
	// RowWidth is the number of fields in a row, where the table's first line has another.
	RowWidth int `json:"row_width,omitempty"`
	Log      Log `json:"log,omitempty"`
	// LogFields names every field of a log whose #Fields line changes, with tabs between them.
	LogFields string `json:"log_fields,omitempty"`
	// FooterAt is where in the text a footer starts that is left out, in bytes, and 0 if there is none.
	FooterAt int64 `json:"footer_at,omitempty"`
	// FooterLine is the line at FooterAt.
	FooterLine int64 `json:"footer_line,omitempty"`
	// PlainFooter means that skip_footer leaves out even lines that look like data, as the first files' footers did.
	PlainFooter bool `json:"plain_footer,omitempty"`
	// SheetWidth is the number of columns in a workbook's sheet, and 0 for any other file.
	SheetWidth int `json:"sheet_width,omitempty"`

	// ArrayRecords means that top-level arrays are records, and must not be stripped.
	ArrayRecords bool `json:"array_records,omitempty"`
	// RecordsPath is the path that was followed, given or detected. One that ends in *
	// reads an object keyed by id: see File.Keys.
	RecordsPath        string `json:"records_path,omitempty"`
	AllowDuplicateKeys bool   `json:"allow_duplicate_keys,omitempty"`

	// Rewrite says why Snowflake cannot read the file as it is, and is empty if it can.
	Rewrite string `json:"rewrite,omitempty"`
}

// StoredType is the type of the file itself, which for a workbook is not what Snowflake gets.
func (d Dialect) StoredType() FileType {
	if d.SheetWidth > 0 {
		return XLSX
	}
	return d.Type
}

// Members of each record that a rewritten keyed object holds: {"key": ..., "value": ...}.
const (
	KeyMember   = "key"
	ValueMember = "value"
)

// File is the evidence from one file.
type File struct {
	Name    string
	Dialect Dialect
	// NoOuterArray means that no array holds the records of this JSON file.
	NoOuterArray bool
	// ReadBy is what the file was expected to be, and nil if it was read by detection.
	ReadBy *Expected
	// QuoteAssumed means that the first rows use no quotes, in a kind of file that often has none.
	QuoteAssumed bool
	// Records has observed each record. Its fields are the columns; in a CSV file, field
	// i is column $(i+1), unnamed ones included.
	Records *Node
	// PathFields are the values that the path gives to every row.
	PathFields []PathField
	// Keys has observed the keys of an object keyed by id, and is otherwise nil.
	Keys *Node
	Rows int64
	// NullsUncounted means that a field may be marked Null only because the file's schema allows nulls.
	NullsUncounted bool
	// Partial means that reading stopped at the limit on records.
	Partial bool
	// Skipped counts the records left out under SkipMalformed, and FirstSkipped is the first one's line.
	Skipped, FirstSkipped int64
	// Warnings do not name the file, which callers may know by different names.
	Warnings finding.List
	// Hint is a warning that the file, being one object, may hold its records further in.
	Hint *finding.Finding
}

// Empty reports whether the file has neither rows nor names, and so says nothing about a table.
func (f *File) Empty() bool { return f.Rows == 0 && f.Skipped == 0 && len(f.Records.Fields) == 0 }

// WithoutValuesOf returns a copy in which these top-level fields, however spelt, show nothing.
func (f *File) WithoutValuesOf(keys []Key) *File {
	file, records := *f, *f.Records
	records.Fields = slices.Clone(records.Fields)
	for i, field := range records.Fields {
		isField := func(key Key) bool { return key.Nth == field.Key.Nth && Loose(key.Name) == Loose(field.Key.Name) }
		if slices.ContainsFunc(keys, isField) {
			records.Fields[i] = &Node{Key: field.Key, Count: field.Count}
		}
	}
	records.reindex()
	file.Records = &records
	return &file
}
