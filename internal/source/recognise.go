package source

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/startup"
)

func starts(head []byte, magics ...string) bool {
	return slices.ContainsFunc(magics, func(magic string) bool {
		return len(head) >= len(magic) && string(head[:len(magic)]) == magic
	})
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// compressionOf trusts magic bytes over the name: a browser may unpack a .gz and keep its name.
func compressionOf(name string, head []byte) evidence.Compression {
	if compression := compressionByMagic(head); compression != "" || len(head) < 2 {
		return compression
	}
	switch extension(name) {
	case ".br", ".brotli":
		return evidence.Brotli
	case ".deflate", ".raw_deflate", ".zz", ".zlib":
		// RFC 1950: method 8, and a header that is a multiple of 31.
		if head[0]&0x8f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			return evidence.Deflate
		}
		return evidence.RawDeflate
	default:
		return ""
	}
}

func compressionByMagic(head []byte) evidence.Compression {
	switch {
	case starts(head, "\x1f\x8b"):
		return evidence.Gzip
	case starts(head, "\x28\xb5\x2f\xfd"), len(head) > 0 && head[0]&0xf0 == 0x50 && starts(head[1:], "\x2a\x4d\x18"):
		return evidence.Zstd // the second is a skippable frame, as pzstd writes
	case starts(head, "BZh") && len(head) > 4 && starts(head[4:], "1AY&SY", "\x17\x72\x45\x38\x50\x90"):
		return evidence.Bzip2
	case starts(head, "\x78\x01", "\x78\x9c", "\x78\xda"), starts(head, "\x78\x5e") && isBinary(head):
		return evidence.Deflate
	default:
		return ""
	}
}

// isBinary tells magic bytes from a header that starts alike, such as ORCID or x^2. Text in
// UTF-16 has zero bytes, which are therefore no sign.
func isBinary(head []byte) bool {
	return slices.ContainsFunc(head, func(b byte) bool { return b > 0 && b < ' ' && (b < '\t' || b > '\r') })
}

var foreignFormats = []struct {
	offset                 int
	magic, problem, advice string
}{
	{0, "version https://git-lfs.github.com/spec/", "this is a Git LFS pointer, not the data", "run `git lfs pull`, or check out with LFS turned on"},
	{0, "PK\x05\x06", "this is an empty zip archive", "name files that hold data"},
	{0, "\xd0\xcf\x11\xe0", "this is an old Excel workbook (.xls), an encrypted workbook or another Office file", "save it as .xlsx without a password, or as CSV"},
	{257, "ustar\x00", tarProblem, tarAdvice},
	{257, "ustar  \x00", tarProblem, tarAdvice},
	{0, "7z\xbc\xaf\x27\x1c", "this is a 7z archive, which Snowflake cannot load", "unpack it"},
	{0, "Rar!\x1a\x07", "this is a RAR archive, which Snowflake cannot load", "unpack it"},
	{0, "\xfd7zXZ\x00", "Snowflake cannot read xz", "unpack the file, or use gzip or zstd"},
	{0, "\x04\x22\x4d\x18", "Snowflake cannot read LZ4", "unpack the file, or use gzip or zstd"},
	{0, "\xff\x06\x00\x00sNaPpY", "Snowflake cannot read framed Snappy", "unpack the file, or use gzip or zstd"},
	{0, "ARROW1\x00", "this is an Arrow or Feather file, which Snowflake cannot load", "export it as Parquet"},
	{0, "SQLite format 3\x00", "this is a SQLite database", "export its tables as CSV or Parquet"},
	{0, "%PDF-", "this is a PDF document", "narrow `files` to the data files"},
	{0, "<!DOCTYPE html", webPageProblem, webPageAdvice},
	{0, "<!doctype html", webPageProblem, webPageAdvice},
	{0, "<html", webPageProblem, webPageAdvice},
	{0, "<?xml ", "this is XML, which is not read", "convert it to JSON or CSV"},
}

const (
	tarProblem     = "this is a tar archive, which Snowflake cannot load"
	tarAdvice      = "unpack it and name the files inside"
	webPageProblem = "this is a web page, not data"
	webPageAdvice  = "download the raw file"
)

// isBlank reports whether text is only white space, after any byte-order mark.
func isBlank(text []byte) bool {
	if starts(text, "\xff\xfe", "\xfe\xff") {
		return len(bytes.Trim(text[2:], " \t\r\n\x00")) == 0
	}
	return len(bytes.Trim(text, " \t\r\n\ufeff")) == 0
}

// unreadable says why a file with these first bytes, after decompression, cannot be read.
func unreadable(head []byte) (problem, advice string) {
	if compressionByMagic(head) != "" {
		return "the file is compressed twice, which Snowflake cannot load", "unpack it once"
	}
	head = bytes.TrimLeft(head, "\r\n")
	for _, foreign := range foreignFormats {
		if len(head) > foreign.offset && starts(head[foreign.offset:], foreign.magic) {
			return foreign.problem, foreign.advice
		}
	}
	return "", ""
}

var typesByExtension = map[string]evidence.FileType{
	".csv": evidence.CSV, ".tsv": evidence.CSV, ".psv": evidence.CSV, ".tab": evidence.CSV,
	".json": evidence.JSON, ".ndjson": evidence.JSON, ".jsonl": evidence.JSON, ".geojson": evidence.JSON,
	".parquet": evidence.Parquet, ".avro": evidence.Avro, ".orc": evidence.ORC,
}

var compressionsByExtension = map[string]evidence.Compression{
	".gz": evidence.Gzip, ".gzip": evidence.Gzip, ".zst": evidence.Zstd, ".zstd": evidence.Zstd, ".bz2": evidence.Bzip2,
	".br": evidence.Brotli, ".brotli": evidence.Brotli, ".raw_deflate": evidence.RawDeflate,
	".deflate": evidence.Deflate, ".zz": evidence.Deflate, ".zlib": evidence.Deflate,
}

// KindByName returns what a file's name says of its type and compression, if anything.
func KindByName(name string) (evidence.FileType, evidence.Compression) {
	compression := compressionsByExtension[extension(name)]
	if compression != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return typesByExtension[extension(name)], compression
}

// jsonStart leaves out text that merely opens with a bracket, such as [id],[name].
var jsonStart = startup.Regexp(`^(?:\{\s*(?:["}]|$)|\[\s*(?:[\[\]{"]|(?:-?\d[\d.eE+-]*|true|false|null)\s*[,\]]|$))`)

func typeOf(name string, head []byte) evidence.FileType {
	switch {
	case starts(head, "PK\x03\x04"):
		return evidence.XLSX // its reader says what any other zip archive is
	case starts(head, "Obj\x01"):
		return evidence.Avro
	case starts(head, "PAR1", "PARE") && isBinary(head):
		return evidence.Parquet
	case starts(head, "ORC") && isBinary(head):
		return evidence.ORC
	}
	if named, _ := KindByName(name); named != "" {
		return named
	}
	return TypeOfText(head)
}

// TypeOfText tells JSON from CSV by the first characters.
func TypeOfText(head []byte) evidence.FileType {
	// Without zero bytes and byte-order marks, JSON starts alike in every Unicode encoding.
	text := slices.DeleteFunc(slices.Clone(head), func(b byte) bool { return b == 0 || b >= 0x80 })
	if jsonStart().Match(bytes.TrimSpace(text)) {
		return evidence.JSON
	}
	return evidence.CSV
}
