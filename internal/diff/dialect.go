package diff

import (
	"cmp"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/startup"
)

// FormatFor returns the file format, without a name, that makes Snowflake read a file as
// it was read here. It spells out every option, because Snowflake's defaults are not ours
// and may change. A CSV header is skipped, so fields are $1, $2 and so on.
func FormatFor(dialect evidence.Dialect, nullIf []string) catalog.FileFormat {
	texts := map[string]string{"TRIM_SPACE": off, "REPLACE_INVALID_CHARACTERS": off}
	switch dialect.Type {
	case evidence.CSV:
		addTextOptions(texts, dialect)
		addCSVOptions(texts, dialect)
	case evidence.JSON:
		addTextOptions(texts, dialect)
		texts["ENABLE_OCTAL"] = off
		texts["ALLOW_DUPLICATE"] = toggle(dialect.AllowDuplicateKeys)
		texts["STRIP_OUTER_ARRAY"] = toggle(!dialect.ArrayRecords)
		texts["STRIP_NULL_VALUES"] = off
	case evidence.Parquet:
		texts["COMPRESSION"] = auto
		texts["BINARY_AS_TEXT"] = off
		texts["USE_LOGICAL_TYPE"] = on
		texts["USE_VECTORIZED_SCANNER"] = on
	case evidence.Avro:
		texts["COMPRESSION"] = compressionOption(dialect.Compression)
	case evidence.ORC: // has no options of its own
	}
	options := catalog.FormatOptions{"NULL_IF": {List: dialect.Log.NullIf(nullIf)}}
	for name, text := range texts {
		options[name] = catalog.FormatOption{Text: text}
	}
	return catalog.FileFormat{Type: strings.ToUpper(string(dialect.Type)), Options: options}
}

const (
	on   = "TRUE"
	off  = "FALSE"
	auto = "AUTO"
	none = "NONE"
)

func toggle(enabled bool) string {
	if enabled {
		return on
	}
	return off
}

func addTextOptions(texts map[string]string, dialect evidence.Dialect) {
	texts["COMPRESSION"] = compressionOption(dialect.Compression)
	texts["DATE_FORMAT"] = auto
	texts["TIME_FORMAT"] = auto
	texts["TIMESTAMP_FORMAT"] = auto
	texts["BINARY_FORMAT"] = "HEX"
	texts["MULTI_LINE"] = on
	texts["SKIP_BYTE_ORDER_MARK"] = on
}

func addCSVOptions(texts map[string]string, dialect evidence.Dialect) {
	if !evidence.SnowflakeTakesSyntax(dialect.Delimiter, dialect.Quote) { // a load rewrites such a file to this
		dialect.Delimiter, dialect.Quote, dialect.Escape = ",", `"`, ""
	}
	texts["RECORD_DELIMITER"] = "\n"
	texts["FIELD_DELIMITER"] = cmp.Or(dialect.Delimiter, none)
	texts["PARSE_HEADER"] = off
	texts["SKIP_HEADER"] = strconv.Itoa(dialect.SkipLines + dialect.HeaderLines)
	texts["SKIP_BLANK_LINES"] = on
	texts["FIELD_OPTIONALLY_ENCLOSED_BY"] = cmp.Or(dialect.Quote, none)
	texts["ESCAPE"] = cmp.Or(dialect.Escape, none)
	texts["ESCAPE_UNENCLOSED_FIELD"] = none
	texts["EMPTY_FIELD_AS_NULL"] = on
	texts["ERROR_ON_COLUMN_COUNT_MISMATCH"] = on
	texts["ENCODING"] = "UTF8" // a load rewrites text that Snowflake cannot decode
	if encoding := encodingOption(dialect.Encoding); snowflakeEncoding().MatchString(encoding) {
		texts["ENCODING"] = encoding
	}
}

var snowflakeEncoding = startup.Regexp(
	`^(UTF(16|32)(BE|LE)?|ISO8859([125-9]|15)|WINDOWS(874|125[0-6])|KOI8R|BIG5|EUCJP|EUCKR|GB18030|ISO2022JP|SHIFTJIS)$`)

// compressionOption prefers AUTO, so that plain and compressed files share one format.
func compressionOption(compression evidence.Compression) string {
	if compression == evidence.Brotli || compression == evidence.RawDeflate {
		return strings.ToUpper(string(compression))
	}
	return auto
}

// encodingOption turns an IANA name into Snowflake's, which has no punctuation.
func encodingOption(encoding string) string {
	return strings.NewReplacer("-", "", "_", "").Replace(strings.ToUpper(cmp.Or(encoding, "utf-8")))
}
