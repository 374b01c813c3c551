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
// Once the table is about to retype all that were typed, only the way to restore their values is left to say.
func lossInLiveColumns(ref contract.Ref, folder string, live []catalog.Column) (warning string, err error) {
	repair, staysTyped := sqlgen.Repair{Ref: ref, Folder: folder}, false
	for _, column := range live {
		known, isKnown := ref.Column(column.Name)
		isAdded := column.Evolved || !isKnown && slices.Contains(ref.Unmapped, column.Name)
		switch {
		case column.Virtual, strings.Contains(column.Name, contract.RetypedSuffix), known.Role == contract.LoadTime:
		case !isKnown && column.Evolved && isWholeHeader(ref, column.Name):
			return "", &Loss{
				Problem: fmt.Sprintf("a file with another delimiter has arrived, and its lines are in the new column %s", catalog.Quote(column.Name)),
				Advice:  "Stage the file again under a new name, with the table's delimiter. Then delete those rows and drop that column, in SQL.",
			}
		case isAdded && !holdsAnyText(column.Type):
			repair.Typed = append(repair.Typed, column)
			staysTyped = staysTyped || !holdsAnyText(known.Type)
		case isKnown, column.Evolved:
			repair.Intact = append(repair.Intact, column.Name)
		}
	}
	if len(repair.Typed) == 0 {
		return "", nil
	}
	steps, err := repairSteps(repair)
	switch {
	case err != nil:
		return "", err
	case staysTyped:
		return "", lossByType(repair.Typed, steps)
	}
	return addedColumns(repair.Typed) + ", and a retype does not undo what that changed. " + steps, nil
}

// repairSteps says what to do after the retype.
func repairSteps(repair sqlgen.Repair) (string, error) {
	const resend = "Then stage again, under a new name, any file that COPY_HISTORY shows as failed."
	statements, err := repair.Statements()
	if len(statements) == 0 {
		return resend, err
	}
	lines := strings.Split(strings.Join(statements, ";\n")+";", "\n")
	return advice("After the apply, this SQL brings back the values as the staged files have them", lines...) + "\n\n" + resend, err
}

func addedColumns(columns []catalog.Column) string {
	described := make([]string, len(columns))
	for i, column := range columns {
		described[i] = column.Name + " " + column.Type.String()
	}
	return "Snowflake or someone else has added " + listColumns(described)
}

func lossByType(typed []catalog.Column, laterSteps string) error {
	var names, overrides []string
	for _, column := range typed {
		names = append(names, finding.HCLString(column.Name))
		overrides = append(overrides, finding.HCLEntry(column.Name, "source = "+finding.HCLString(column.Name)+`, type = "VARCHAR"`))
	}
	retype := advice("Make that text. On the table, set",
		fmt.Sprintf("%s = { %s }", finding.Overrides, strings.Join(overrides, ", ")),
		fmt.Sprintf("%s = [%s]", finding.RetypeColumns, strings.Join(names, ", ")))
	return &Loss{
		Problem: addedColumns(typed) + ", so values may have been changed and later ones would be",
		Advice:  retype + "\n\n" + laterSteps,
	}
}

// isWholeHeader reports whether a name is several of the table's names, with delimiters between them.
func isWholeHeader(ref contract.Ref, name string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(",;|\t", r) })
	return len(parts) > 1 && slices.ContainsFunc(ref.Columns, func(column contract.Column) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return contract.Bare(part) == contract.Bare(column.Name) })
	})
}
