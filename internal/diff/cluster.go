package diff

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/startup"
)

// ClusterColumns returns a table's clustering key as column names. An expression stays as written.
func ClusterColumns(table *catalog.Table) []string {
	names := make([]string, len(table.ClusterBy))
	for i, expression := range table.ClusterBy {
		names[i] = expression
		if parts, err := catalog.SplitName(expression); err == nil && len(parts) == 1 {
			names[i] = parts[0]
		}
	}
	return names
}

func (p *planner) planClustering(key []string) {
	if slices.Equal(key, ClusterColumns(p.table)) {
		return
	}
	p.table.ClusterBy = p.clusteringKey(key)
	p.safe(KindAlterTable, "", Cluster{p.table.Name, p.table.ClusterBy})
}

// clusteringKey quotes the names in cluster_by, and blocks any that cannot be in a key.
func (p *planner) clusteringKey(names []string) []string {
	var key []string
	for _, name := range names {
		switch column, exists := p.table.Column(name); {
		case !exists:
			p.block(KindAlterTable, name, fmt.Sprintf("cluster_by names %s, which is not a column of the table.", catalog.Quote(name)),
				"List columns by their exact names; expressions are not supported."+p.suggestColumn(name))
		case column.Type.Family.IsNested():
			p.block(KindAlterTable, name, fmt.Sprintf("cluster_by names %s, but Snowflake cannot cluster by a column of type %s.", catalog.Quote(name), column.Type),
				"Give the nested value a column of its own, with the source setting of an override, and cluster by that.")
		}
		key = append(key, catalog.Quote(name))
	}
	return key
}

func (p *planner) suggestColumn(name string) string {
	for _, column := range p.table.Columns {
		if strings.EqualFold(column.Name, name) {
			return fmt.Sprintf(" Did you mean %s?", finding.HCLString(column.Name))
		}
	}
	return ""
}

// leaveClusteringKey prepares a column for a change that Snowflake refuses while it is in
// the clustering key. It drops a key that is about to be replaced, and otherwise blocks the change.
func (p *planner) leaveClusteringKey(kind Kind, column string, wantedKey []string) bool {
	if !slices.ContainsFunc(p.table.ClusterBy, func(expression string) bool { return mentions(expression, column) }) {
		return true
	}
	if slices.Contains(wantedKey, column) || slices.Equal(wantedKey, ClusterColumns(p.table)) {
		p.block(kind, column, fmt.Sprintf("Column %s is in the clustering key, so it cannot be renamed, retyped or dropped.", catalog.Quote(column)),
			"Set cluster_by to a list without it, which can be part of the same change. For no key at all:\n\n  cluster_by = []")
		return false
	}
	p.table.ClusterBy = nil
	p.safe(KindAlterTable, "", Cluster{Table: p.table.Name})
	return true
}

var expressionToken = startup.Regexp(`'(?:[^'\\]|\\.)*'|"(?:[^"]|"")+"|[A-Za-z_][A-Za-z0-9_$]*`)

func mentions(expression, column string) bool {
	return slices.ContainsFunc(expressionToken().FindAllString(expression, -1), func(token string) bool {
		parts, err := catalog.SplitName(token)
		return err == nil && parts[0] == column
	})
}

var functionCall = startup.Regexp(`\w+\(`)

// copyFunction matches the functions that a COPY can run, and so a CSV file's COPY can cluster by.
var copyFunction = startup.Regexp(`(?i)^((TRY_)?(TO_\w+|CAST|HEX_DECODE_STRING)|IS_\w+|ARRAY_(CONSTRUCT|SIZE)|ASCII|CEIL|CHA?R|CONCAT|` +
	`CONVERT_TIMEZONE|DATE|(STARTS|ENDS)WITH|EQUAL_NULL|FLOOR|GET(_PATH)?|HEX_ENCODE|IFF|IFNULL|LEN(GTH)?|[LR]PAD|[LR]?TRIM|MD5(_HEX)?|NULLIF|NVL2?|` +
	`PARSE_\w+|REGEXP_(REPLACE|SUBSTR)|REPLACE|REVERSE|SPLIT(_PART)?|SUBSTR(ING)?|TIME|UNICODE|UUID_STRING|XMLGET)\($`)

// keyThatBarsCSV returns an expression of the clustering key that fails every COPY of the table's CSV files, or "".
func (p *planner) keyThatBarsCSV() string {
	if valueOf(p.want.Format).Type != "CSV" {
		return ""
	}
	for _, expression := range p.table.ClusterBy {
		for _, call := range functionCall().FindAllString(quotedText().ReplaceAllString(expression, ""), -1) {
			if !copyFunction().MatchString(call) {
				return expression
			}
		}
	}
	return ""
}

var quotedText = startup.Regexp(`'(?:[^'\\]|\\.)*'|"[^"]*"`)
