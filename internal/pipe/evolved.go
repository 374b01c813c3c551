package pipe

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/sqlgen"
)

// lossInLiveColumns judges the columns that others added, and that a match by name fills.
// No setting has Snowflake add columns as text, or refuse another delimiter.
func lossInLiveColumns(ref contract.Ref, folder string, live []catalog.Column) error {
	repair := sqlgen.Repair{Ref: ref, Folder: folder}
	for _, column := range live {
		known, isKnown := ref.Column(column.Name)
		isAdded := column.Evolved || !isKnown && slices.Contains(ref.Unmapped, column.Name)
		switch {
		case column.Virtual, strings.Contains(column.Name, contract.RetypedSuffix), known.Role == contract.LoadTime:
		case !isKnown && column.Evolved && isWholeHeader(ref, column.Name):
			return &Loss{
				Problem: fmt.Sprintf("a file with another delimiter has arrived, and its lines are in the new column %s", catalog.Quote(column.Name)),
				Advice:  "Stage the file again under a new name, with the table's delimiter. Then delete those rows and drop that column, in SQL.",
			}
		case isAdded && !holdsAnyText(column.Type) && !holdsAnyText(known.Type):
			repair.Typed = append(repair.Typed, column)
		case isKnown, column.Evolved:
			repair.Intact = append(repair.Intact, column.Name)
		}
	}
	if len(repair.Typed) == 0 {
		return nil
	}
	return lossByType(repair)
}

func lossByType(repair sqlgen.Repair) error {
	statements, err := repair.Statements()
	if err != nil {
		return err
	}
	var names, described, overrides []string
	for _, column := range repair.Typed {
		names = append(names, finding.HCLString(column.Name))
		described = append(described, column.Name+" "+column.Type.String())
		overrides = append(overrides, finding.HCLEntry(column.Name, "source = "+finding.HCLString(column.Name)+`, type = "VARCHAR"`))
	}
	steps := []string{advice("Make that text. On the table, set",
		fmt.Sprintf("%s = { %s }", finding.Overrides, strings.Join(overrides, ", ")),
		fmt.Sprintf("%s = [%s]", finding.RetypeColumns, strings.Join(names, ", ")))}
	if len(statements) > 0 {
		steps = append(steps, advice("After the apply, this SQL brings back the values as the staged files have them",
			strings.Split(strings.Join(statements, ";\n")+";", "\n")...))
	}
	return &Loss{
		Problem: "Snowflake or someone else has added " + listColumns(described) + ", so values may have been changed and later ones would be",
		Advice:  strings.Join(append(steps, "Then stage again, under a new name, any file that COPY_HISTORY shows as failed."), "\n\n"),
	}
}

// isWholeHeader reports whether a name is several of the table's names, with delimiters between them.
func isWholeHeader(ref contract.Ref, name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(",;|\t", r) })
	return len(parts) > 1 && slices.ContainsFunc(ref.Columns, func(column contract.Column) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return contract.Bare(part) == contract.Bare(column.Name) })
	})
}
