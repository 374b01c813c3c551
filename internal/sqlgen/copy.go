package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/resolve"
)

// Layout says how the records of a staged file become rows.
type Layout struct {
	// Dialect describes the file as it is staged, after any rewriting.
	Dialect evidence.Dialect
	NullIf  []string
	// Header lists a CSV file's columns, in order.
	Header []evidence.Key
	// Keyed means that each record is {"key": ..., "value": ...}.
	Keyed    bool
	Bindings []resolve.Binding
	// Files is needed where a binding takes its value from the path.
	Files []FilePath
	// Strict makes a value that would be rounded an error.
	Strict bool
	// Labelled means that a staged file joins several, so each record is labelled with its own file and number.
	Labelled bool
}

const stagedFileName = "METADATA$FILENAME"

var metadataByRole = map[contract.Role]string{
	contract.FileName:  stagedFileName,
	contract.RowNumber: "METADATA$FILE_ROW_NUMBER",
	contract.LoadTime:  "METADATA$START_SCAN_TIME",
}

func (l Layout) fileFormat() string { return inlineFormat(diff.FormatFor(l.Dialect, l.NullIf)) }

func inlineFormat(format catalog.FileFormat) string {
	return "FILE_FORMAT = (" + FormatProperties(format) + ")"
}

// selection lists the target columns and their values. A column that a CSV file lacks is
// left out, and so gets its default.
func (l Layout) selection(fileName string) (columns, values []string) {
	for _, binding := range l.Bindings {
		if binding.TakesDefault || binding.Role == contract.FromField && l.Dialect.Type == evidence.CSV && !binding.Present {
			continue
		}
		columns = append(columns, catalog.Quote(binding.Name))
		values = append(values, l.value(binding, fileName))
	}
	return columns, values
}

func (l Layout) value(binding resolve.Binding, fileName string) string {
	convert := Convert
	if l.Strict {
		convert = ConvertStrict
	}
	fromVariant := func(value string) string {
		return convert(value, FromVariant, binding.Type, binding.Reading, l.NullIf)
	}
	switch role := binding.Role; {
	case role == contract.FileName:
		return fileName
	case role == contract.RowNumber && l.Labelled:
		return l.labelledNumber()
	case metadataByRole[role] != "":
		return metadataByRole[role]
	case role == contract.FromRecord:
		return l.record()
	case role == contract.FromKey && l.Keyed:
		return fromVariant(l.member(evidence.KeyMember))
	case role == contract.FromKey:
		return "NULL"
	case binding.FromPath != nil: // which was checked, and cannot change as a file can
		return Convert(pathText(binding.FromPath.Key, l.Files, fileName), FromText, binding.Type, binding.Reading, nil)
	case l.Dialect.Type == evidence.CSV:
		// The file format has already applied NullIf.
		return convert(l.field(binding.Position), FromText, binding.Type, binding.Reading, nil)
	default:
		return fromVariant(Access(l.record(), binding.Source))
	}
}

// record returns the whole record. A CSV row becomes an object of its texts, without its nulls.
func (l Layout) record() string {
	switch {
	case l.Keyed:
		return l.member(evidence.ValueMember)
	case l.Dialect.Type != evidence.CSV:
		return l.field(1)
	}
	pairs := make([]string, len(l.Header))
	for i, key := range l.Header {
		pairs[i] = catalog.Literal(memberName(key)) + ", " + l.field(i+1)
	}
	return "OBJECT_CONSTRUCT(" + strings.Join(pairs, ", ") + ")"
}

// memberName is a field's key in RAW, which tells repeated and unnamed CSV columns apart.
func memberName(key evidence.Key) string {
	if key.Nth == 0 {
		return key.Name
	}
	return contract.FieldPath(key).String()
}

func (l Layout) member(name string) string {
	return Access(l.field(1), contract.FieldPath(evidence.Key{Name: name}))
}

func position(n int) string { return fmt.Sprintf("$%d", n) }
