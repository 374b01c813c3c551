package pipe

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/sqlgen"
)

// Loss says how a table would lose data from files that no plan has seen.
type Loss struct {
	Problem string
	// Advice leads to a table that keeps everything, and ends with its arguments, if it has any.
	Advice string
	// NoStatement means that allow_loss is no way out.
	NoStatement bool
}

func (l *Loss) Error() string { return l.Problem + ". " + l.Advice }

func advice(lead string, arguments ...string) string {
	return lead + ":\n\n  " + strings.Join(arguments, "\n  ")
}

// Copy is a statement for files that no plan has seen.
type Copy struct {
	SQL string
	// Lands means that it keeps everything.
	Lands bool
}

// CopyFor returns the statement for a folder of the table's stage. Unless loss is allowed,
// it fails with a Loss for a table that does not keep everything.
func CopyFor(ref contract.Ref, folder string, allowLoss bool) (Copy, error) {
	loss := findLoss(ref)
	isRefused := loss != nil && (!allowLoss || loss.NoStatement)
	if isRefused && ref.Dialect.Rewrite == "" { // rewriting rules out any table
		return Copy{}, loss
	}
	render := sqlgen.CopyFolder
	if loss == nil && ref.HasRole(contract.FromRecord) {
		render = sqlgen.CopyLanding
	}
	sql, err := render(ref, folder)
	return Copy{SQL: sql, Lands: loss == nil}, err
}

const viewTypes = "and let an inferred_view type the values"

func findLoss(ref contract.Ref) *Loss {
	isCSV := ref.Dialect.Type == evidence.CSV
	switch {
	case isCSV && ref.Dialect.Header:
		return lossByName(ref)
	case isCSV && ref.Dialect.SkipLines > 0:
		return &Loss{
			Problem: "the lines above the data are skipped by count, so a file with fewer would lose rows",
			Advice:  "Remove those lines, or load the files with inferred_load.",
		}
	case !ref.HasRole(contract.FromRecord):
		return &Loss{
			Problem: "a new field would be dropped, and a value that does not fit its column would be changed or cost the whole file",
			Advice:  advice(`Keep each record whole, `+viewTypes+`. On the table, set this (or "both", to keep the columns beside RAW)`, `layout = "variant"`),
		}
	}
	for _, column := range ref.Columns {
		if loss := lossBesideRaw(column); loss != nil {
			return loss
		}
	}
	if ref.HasPathColumns() && !ref.HasRole(contract.FileName) {
		return &Loss{
			Problem: "RAW does not keep a file's path, so a key=value folder that does not fit its column would cost the whole file",
			Advice:  advice("Keep the path beside RAW. On the table, set", `metadata_columns = { file_name = "SOURCE_FILE" }`),
		}
	}
	return nil
}

func lossBesideRaw(column contract.Column) *Loss {
	switch {
	case column.IsMetadata() || column.Role == contract.FromRecord:
		return nil
	case column.NotNull:
		return lossByNull(column.Name)
	case !sqlgen.CanLand(column):
		return &Loss{
			Problem: fmt.Sprintf("one value that does not fit the spelling of column %s would cost the whole file", column.Name),
			Advice:  textAdvice(column),
		}
	}
	return nil
}

func textAdvice(column contract.Column) string {
	lead := `Use layout = "variant" on a new table, or make the column text, `
	if column.InPath {
		lead = "Make the column text, "
	}
	text := advice(lead+viewTypes+". On the table, set", finding.HCLOverride(column.Name, `type = "VARCHAR"`), finding.HCLList(finding.RetypeColumns, column.Name))
	members := "type = " + finding.HCLString(column.Type.String())
	if formats := column.Reading.Formats; len(formats) == 1 {
		members += ", format = " + finding.HCLString(formats[0])
	}
	return text + "\n\n" + advice("On the view, set", finding.HCLOverride(column.Name, members))
}

func lossByNull(column string) *Loss {
	return &Loss{
		Problem: fmt.Sprintf("column %s is NOT NULL, so one missing value would cost the whole file", column),
		Advice:  advice("On the table, set", finding.HCLOverride(column, "nullable = true")),
	}
}

// lossByName judges a table of CSV files with headers, whose fields Snowflake matches to columns.
func lossByName(ref contract.Ref) *Loss {
	landing := []string{"all_text         = true", "schema_evolution = true", `naming           = "upper"`}
	if ref.HasRole(contract.FromRecord) {
		return &Loss{
			Problem:     "a COPY cannot both read a CSV file's header and build RAW, so reordered columns would be mislabelled",
			Advice:      advice("Land the files as text, "+viewTypes+". On a new table, in place of layout, set", landing...),
			NoStatement: true,
		}
	}
	var typed []string
	for _, column := range ref.Columns {
		if !column.IsMetadata() && !holdsAnyText(column.Type) {
			typed = append(typed, column.Name)
		}
	}
	const conversion = `. A column that exists or has an override also needs the type "VARCHAR" in overrides, and its name in retype_columns`
	switch {
	case len(typed) > 0:
		return &Loss{
			Problem: "Snowflake would round or refuse the values that do not fit " + listColumns(typed),
			Advice:  advice("Land the files as text, "+viewTypes+conversion+". On the table, set", landing...),
		}
	case !ref.SchemaEvolution:
		return &Loss{Problem: "a new field would be dropped", Advice: advice("On the table, set", landing...)}
	}
	for _, column := range ref.Columns {
		if column.NotNull && !column.IsMetadata() {
			return lossByNull(column.Name)
		}
	}
	return nil
}

func holdsAnyText(t catalog.Type) bool {
	return t.Family == catalog.Varchar && t.Length >= catalog.DefaultVarcharLength
}

func listColumns(names []string) string {
	const shown = 8
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
