package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

// FilePath is a file's name, as its rows know it, and the values that its path gives them.
type FilePath struct {
	Name   string
	Fields []evidence.PathField
}

// literal returns the SQL for the file's value of a key.
func (p FilePath) literal(key evidence.Key) string {
	i := slices.IndexFunc(p.Fields, func(field evidence.PathField) bool { return field.Key == key })
	if i < 0 || p.Fields[i].IsNull {
		return "NULL"
	}
	return catalog.Literal(p.Fields[i].Text)
}

// pathText returns the text that the files' paths give for a key. It is cut out of the name
// where that gives the right text, so that the statement does not grow with the files.
func pathText(key evidence.Key, files []FilePath, fileName string) string {
	first := files[0].literal(key)
	if !slices.ContainsFunc(files, func(file FilePath) bool { return file.literal(key) != first }) {
		return first
	}
	inFolder := func(name string) string { return folderTextOf(name, key) }
	if text, isEnough := lookUp(key, files, folderText(fileName, key), inFolder); isEnough {
		return text
	}
	text, _ := lookUp(key, files, fileName, func(name string) string { return name })
	return text
}

// lookUp maps a selector to the files' values. selectorOf works out the selector from a name.
// It is not enough if two files with different values share it.
func lookUp(key evidence.Key, files []FilePath, selector string, selectorOf func(string) string) (text string, isEnough bool) {
	values := map[string]string{}
	var exceptions strings.Builder
	for _, file := range files {
		selected, value := catalog.Literal(selectorOf(file.Name)), file.literal(key)
		earlier, seen := values[selected]
		if seen && earlier != value {
			return "", false
		}
		if !seen && selected != value {
			fmt.Fprintf(&exceptions, " WHEN %s = %s THEN %s", selector, selected, value)
		}
		values[selected] = value
	}
	if exceptions.Len() == 0 {
		return selector, true
	}
	return "CASE" + exceptions.String() + " ELSE " + selector + " END", true
}

// folderText is the SQL for what follows key= in the name of a folder, and folderTextOf is its result.
func folderText(fileName string, key evidence.Key) string {
	rest := apply("SPLIT_PART", apply("CONCAT", "'/'", fileName), catalog.Literal("/"+key.Name+"="), "2")
	return apply("SPLIT_PART", rest, "'/'", "1")
}

func folderTextOf(name string, key evidence.Key) string {
	_, rest, _ := strings.Cut("/"+name, "/"+key.Name+"=")
	text, _, _ := strings.Cut(rest, "/")
	return text
}

// SQL cannot undo percent-encoding in general. These are the escapes of times, addresses and names.
const decodedInSQL = " :/+@=,'"

// unseenFolder returns the text that the folders of files which nobody has checked give a column.
// undecoded is NULL unless an escape is left in it.
func unseenFolder(ref contract.Ref, column contract.Column) (text, undecoded string) {
	key := column.Source[0].Key
	text = folderText(stagedFileName, key)
	for _, null := range append([]string{"", evidence.HiveNull}, ref.Read.NullIf...) {
		text = apply("NULLIF", text, catalog.Literal(null))
	}
	if key.IsCalendarPart() {
		text = regexpReplace(text, `^0([0-9])$`, `\1`)
	}
	if column.Type.Family == catalog.Varchar || column.Type.Family.IsTemporal() {
		for _, plain := range decodedInSQL {
			text = apply("REPLACE", text, catalog.Literal(fmt.Sprintf("%%%X", plain)), catalog.Literal(string(plain)))
		}
	}
	return text, matching(text, ".*%[0-9A-Fa-f]{2}.*")
}

// strictPathValue fails the file if its folder cannot be read exactly.
func strictPathValue(ref contract.Ref, column contract.Column) string {
	text, undecoded := unseenFolder(ref, column)
	if column.Type.Family == catalog.Varchar {
		text = apply("NVL", spoil(undecoded)+"::BOOLEAN::VARCHAR", text)
	}
	value := ConvertStrict(text, FromText, column.Type, column.Reading, nil)
	if ref.Dialect.Type == evidence.CSV {
		return value
	}
	field, origin := unseenValue(ref, column)
	return apply("NVL", ConvertStrict(field, origin, column.Type, column.Reading, nullIfFor(ref)), value)
}

// landedPathValue is NULL if the folder cannot be read exactly.
func landedPathValue(ref contract.Ref, column contract.Column) string {
	text, undecoded := unseenFolder(ref, column)
	if column.Type.Family == catalog.Varchar {
		text = apply("NVL2", undecoded, "NULL", text)
	}
	value := landing{Column: column, value: text, from: FromText}.orNull()
	if ref.Dialect.Type == evidence.CSV {
		return value
	}
	field := landedField(ref, column)
	return apply("NVL2", field.text(), field.orNull(), value) // a file's own field wins
}
