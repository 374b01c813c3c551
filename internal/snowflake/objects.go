package snowflake

import (
	"encoding/json"
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
)

func parseTable(name catalog.ObjectName, row Row) *catalog.Table {
	return &catalog.Table{
		Name:            name,
		Transient:       row.Text("kind") == "TRANSIENT",
		Comment:         row.Text("comment"),
		ClusterBy:       splitClusteringKey(row.Text("cluster_by")),
		SchemaEvolution: row.Bool("enable_schema_evolution"),
		Special:         specialKind(row),
		Rows:            row.Int("rows"),
		CreatedOn:       row.Time("created_on"),
		Properties: map[string]string{
			"retention_time":      row.Text("retention_time"),
			"change_tracking":     row.Text("change_tracking"),
			"search_optimization": row.Text("search_optimization"),
		},
	}
}

func specialKind(table Row) string {
	for _, kind := range []string{"EXTERNAL", "DYNAMIC", "ICEBERG", "HYBRID", "EVENT", "INTERACTIVE"} {
		if table.Bool("is_" + kind) {
			return kind
		}
	}
	return ""
}

var keyPunctuation = startup.Regexp(`"[^"]*"|'(?:[^'\\]|\\.)*'|[(),]`)

// splitClusteringKey splits LINEAR(a, f(b, c)) at its outermost commas.
func splitClusteringKey(key string) []string {
	var expressions []string
	depth, start := 0, 0
	for _, at := range keyPunctuation().FindAllStringIndex(key, -1) {
		mark := key[at[0]]
		if depth == 1 && (mark == ',' || mark == ')') {
			expressions = append(expressions, strings.TrimSpace(key[start:at[0]]))
			start = at[1]
		}
		switch mark {
		case '(':
			if depth++; depth == 1 {
				start = at[1]
			}
		case ')':
			depth--
		}
	}
	return expressions
}

func parseColumn(row Row) catalog.Column {
	dataType, collation, _ := strings.Cut(row.Text("type"), " COLLATE ")
	return catalog.Column{
		Name:          row.Text("name"),
		Type:          catalog.LiveType(dataType),
		Nullable:      row.Bool("null?"),
		Comment:       row.Text("comment"),
		Default:       row.Text("default"),
		Collation:     strings.Trim(collation, "'"),
		MaskingPolicy: row.Text("policy name"),
		PrimaryKey:    row.Bool("primary key"),
		Unique:        row.Bool("unique key"),
		Virtual:       row.Text("kind") == "VIRTUAL",
		Expression:    row.Text("expression"),
		Evolved:       row.Text("schema evolution record") != "",
	}
}

func parseStage(name catalog.ObjectName, row Row) *catalog.Stage {
	return &catalog.Stage{
		Name:               name,
		URL:                row.Text("url"),
		StorageIntegration: row.Text("storage_integration"),
		Endpoint:           row.Text("endpoint"),
		HasCredentials:     row.Bool("has_credentials"),
		Directory:          row.Bool("directory_enabled"),
		Comment:            row.Text("comment"),
		CreatedOn:          row.Time("created_on"),
	}
}

func parseFileFormat(name catalog.ObjectName, row Row) (*catalog.FileFormat, error) {
	var values map[string]json.RawMessage
	if err := json.Unmarshal([]byte(row.Text("format_options")), &values); err != nil {
		return nil, fmt.Errorf("reading the options of file format %s: %w", name, err)
	}
	delete(values, "TYPE")
	options := make(catalog.FormatOptions, len(values))
	for key, value := range values {
		options[key] = parseFormatOption(value)
	}
	return &catalog.FileFormat{
		Name:      name,
		Type:      strings.ToUpper(row.Text("type")),
		Options:   options,
		Comment:   row.Text("comment"),
		CreatedOn: row.Time("created_on"),
	}, nil
}

func parseFormatOption(value json.RawMessage) catalog.FormatOption {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return catalog.FormatOption{Text: text}
	}
	var list []string
	if json.Unmarshal(value, &list) == nil {
		return catalog.FormatOption{List: list}
	}
	return catalog.FormatOption{Text: strings.ToUpper(string(value))} // a boolean or a number
}

func parseView(name catalog.ObjectName, row Row) *catalog.View {
	return &catalog.View{
		Name:         name,
		Text:         row.Text("text"),
		Comment:      row.Text("comment"),
		Secure:       row.Bool("is_secure"),
		Materialized: row.Bool("is_materialized"),
		CreatedOn:    row.Time("created_on"),
	}
}

func parsePipe(name catalog.ObjectName, row Row) *catalog.Pipe {
	return &catalog.Pipe{
		Name:                name,
		Definition:          row.Text("definition"),
		NotificationChannel: row.Text("notification_channel"),
		Integration:         row.Text("integration"),
		ErrorIntegration:    row.Text("error_integration"),
		InvalidReason:       row.Text("invalid_reason"),
		Comment:             row.Text("comment"),
		CreatedOn:           row.Time("created_on"),
	}
}
