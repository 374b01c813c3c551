package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
)

// Repair brings back from a pipe's files the text of columns that schema evolution gave another type.
type Repair struct {
	Ref    contract.Ref
	Folder string
	// Typed are those columns, before their retype to text. Intact names the others that the pipe fills.
	Typed  []catalog.Column
	Intact []string
}

// Statements are for the user to run after the retype. They add and delete no row, so the pipe
// may go on and files may be gone. The MERGE fails if two rows of the files could be the same row.
func (r Repair) Statements() ([]string, error) {
	var retyped, hadValue, matches []string
	for _, name := range r.Intact {
		matches = append(matches, fmt.Sprintf("EQUAL_NULL(T.%s, F.%[1]s)", catalog.Quote(name)))
	}
	for _, column := range r.Typed {
		if column.Type.Family == catalog.Varchar {
			continue // a length limit refuses a file, and changes no value
		}
		old, written := "T."+catalog.Quote(column.Name+contract.RetypedSuffix), "F."+catalog.Quote(column.Name)
		retyped, hadValue = append(retyped, column.Name), append(hadValue, old+" IS NOT NULL")
		matches = append(matches, fmt.Sprintf("IFF(%[1]s IS NULL, %[2]s IS NULL, %[1]s = TRY_CAST(%[2]s AS %[3]s))", old, written, column.Type.SQL()))
	}
	if len(retyped) == 0 {
		return nil, nil
	}
	files := r.Ref
	files.Table = r.Ref.Table.Sibling("INFERRED$FILES")
	files.Columns = slices.DeleteFunc(slices.Clone(files.Columns), func(column contract.Column) bool {
		return slices.Contains(retyped, column.Name) // text needs no format
	})
	copyFiles, err := CopyFolder(files, r.Folder)
	merge := []string{
		fmt.Sprintf("MERGE INTO %s AS T", r.Ref.Table),
		fmt.Sprintf("USING (SELECT DISTINCT %s FROM %s) AS F", eachColumn(slices.Concat(r.Intact, retyped), "%s", ", "), files.Table),
		"ON " + strings.Join(matches, " AND "),
		fmt.Sprintf("WHEN MATCHED AND (%s) THEN UPDATE SET %s", anyHolds(hadValue...), eachColumn(retyped, "%s = F.%[1]s", ", ")),
	}
	return []string{
		fmt.Sprintf("CREATE OR REPLACE TEMPORARY TABLE %s LIKE %s", files.Table, r.Ref.Table),
		copyFiles + " ON_ERROR = SKIP_FILE",
		strings.Join(merge, "\n"),
	}, err
}
