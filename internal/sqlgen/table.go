package sqlgen

import (
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/resolve"
)

// DDL returns the statements that create a table and its file format for a contract.
// A name without a database is left unqualified.
func DDL(name catalog.ObjectName, c contract.Contract, overrides map[string]resolve.Override) (table, fileFormat string) {
	format := diff.FormatFor(c.Dialect, c.Read.NullIf)
	format.Name = name.Sibling(name.Name + diff.FormatSuffix)
	return createTable(diff.TableOf(name, c, overrides)), CreateFileFormat("", format)
}

func createdName(name catalog.ObjectName) string {
	if name.Database == "" {
		return catalog.Quote(name.Name)
	}
	return name.String()
}

func createTable(table catalog.Table) string {
	definitions := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		definitions[i] = columnDefinition(column)
	}
	sql := "CREATE TABLE "
	if table.Transient {
		sql = "CREATE TRANSIENT TABLE "
	}
	columns := strings.Join(definitions, ",\n"+indent)
	if len(definitions) > 1 {
		columns = "\n" + indent + columns + "\n"
	}
	sql += createdName(table.Name) + " (" + columns + ")"
	if len(table.ClusterBy) > 0 {
		sql += " " + clusterBy(table.ClusterBy)
	}
	if table.SchemaEvolution {
		sql += " ENABLE_SCHEMA_EVOLUTION = TRUE"
	}
	return sql + commentProperty(table.Comment)
}

func columnDefinition(column catalog.Column) string {
	sql := catalog.Quote(column.Name) + " " + collatedType(column)
	if !column.Nullable {
		sql += " NOT NULL"
	}
	sql += protection(column)
	if column.Comment != "" {
		sql += " COMMENT " + catalog.Literal(column.Comment)
	}
	return sql
}

func collatedType(column catalog.Column) string {
	if column.Collation == "" {
		return column.Type.SQL()
	}
	return column.Type.SQL() + " COLLATE " + catalog.Literal(column.Collation)
}

func clusterBy(key []string) string { return "CLUSTER BY (" + strings.Join(key, ", ") + ")" }

func commentProperty(comment string) string {
	if comment == "" {
		return ""
	}
	return " COMMENT = " + catalog.Literal(comment)
}
