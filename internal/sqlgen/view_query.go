package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
	"terraform-provider-inferred/internal/view"
)

const indent = "  "

// ViewQuery returns a view's SELECT. The user's SQL stands over an inline view of the typed
// columns, unless the view is materialized, which must be one flat SELECT.
func ViewQuery(q view.Query, materialized bool) string {
	w := viewWriter{q}
	if materialized || !q.UsesSQL() {
		return w.flat()
	}
	return w.nested()
}

type viewWriter struct{ view.Query }

func (w viewWriter) flat() string {
	values, operands := map[string]string{}, map[string]string{}
	for _, input := range w.Inputs {
		values[input.Name] = w.input(input)
		operands[input.Name] = values[input.Name]
		if input.Part != view.Stored {
			operands[input.Name] = enclosed(values[input.Name])
		}
	}
	columns := make([]string, len(w.Columns))
	for i, column := range w.Columns {
		value, isInput := values[column.Name]
		if column.Expression != "" {
			value = enclosed(inline(column.Expression, operands))
		}
		if !isInput {
			operands[column.Name] = value
		}
		columns[i] = aliased(value, column.Name)
	}
	return selectFrom(columns, w.source()) + clause("WHERE", inline(w.Where, operands))
}

func (w viewWriter) nested() string {
	inputs := make([]string, len(w.Inputs))
	for i, input := range w.Inputs {
		inputs[i] = aliased(w.input(input), input.Name)
	}
	columns := make([]string, len(w.Columns))
	for i, column := range w.Columns {
		columns[i] = catalog.Identifier(column.Name)
		if column.Expression != "" {
			columns[i] = aliased(enclosed(column.Expression), column.Name)
		}
	}
	typed := "(\n" + selectFrom(inputs, w.source()) + "\n)"
	return selectFrom(columns, typed) + clause("WHERE", w.Where) + clause("QUALIFY", w.Qualify)
}

func selectFrom(columns []string, source string) string {
	return "SELECT\n" + indent + strings.Join(columns, ",\n"+indent) + "\nFROM " + source
}

func aliased(value, name string) string {
	identifier := catalog.Identifier(name)
	if value == identifier || value == tableAlias+"."+identifier {
		return value
	}
	return value + " AS " + identifier
}

func clause(keyword, condition string) string {
	if condition == "" {
		return ""
	}
	return "\n" + keyword + " " + enclosed(condition)
}

// enclosed keeps a comment at the end of the user's SQL from taking what follows.
func enclosed(sql string) string {
	if strings.Contains(sql, "--") || strings.Contains(sql, "//") {
		sql += "\n"
	}
	return "(" + sql + ")"
}

// tableAlias tells the table's columns from those of FLATTEN, such as KEY and VALUE.
const tableAlias = "t"

func (w viewWriter) source() string {
	if len(w.Flattens) == 0 {
		return w.Table.String()
	}
	var source strings.Builder
	source.WriteString(w.Table.String() + " " + tableAlias)
	for i, flatten := range w.Flattens {
		mode := "ARRAY"
		if flatten.Keyed {
			mode = "OBJECT"
		}
		fmt.Fprintf(&source, ",\n%sLATERAL FLATTEN(INPUT => %s, OUTER => TRUE, MODE => '%s') f%d", indent, w.input(flatten.Of), mode, i+1)
	}
	return source.String()
}

func (w viewWriter) value(value view.Value) string {
	root := catalog.Identifier(value.Column)
	switch {
	case value.Flatten > 0:
		root = fmt.Sprintf("f%d.VALUE", value.Flatten)
	case len(w.Flattens) > 0:
		root = tableAlias + "." + root
	}
	return Access(root, value.Path)
}

func (w viewWriter) input(input view.Input) string {
	value := w.withoutFallbacks(input)
	for _, fallback := range input.Fallbacks {
		value = apply("NVL", value, w.converted(fallback))
	}
	return value
}

func (w viewWriter) withoutFallbacks(input view.Input) string {
	switch input.Part {
	case view.Converted:
		return w.converted(input)
	case view.Index:
		return fmt.Sprintf("f%d.INDEX::%s", input.Value.Flatten, input.Type.SQL())
	case view.Key:
		return fmt.Sprintf("f%d.KEY::%s", input.Value.Flatten, input.Type.SQL())
	default:
		return w.value(input.Value)
	}
}

// examinesText matches the functions that refuse some collations, or all.
var examinesText = startup.Regexp(`REGEXP_|TRIM\(| LIKE `)

func (w viewWriter) converted(input view.Input) string {
	c := conversion{Reading: input.Reading, from: FromVariant, to: input.Type, strict: !w.Plain, inView: true}
	value, nullIf := w.value(input.Value), w.NullIf
	switch input.Form {
	case view.Variant:
	case view.TextInVariant:
		value, c.from = value+"::VARCHAR", FromText
	case view.Text:
		c.from, nullIf = FromText, nil // the load has applied it
		if slices.Contains(w.Collated, input.Value.Column) && examinesText().MatchString(c.render("", nil)) {
			value = uncollated(value)
		}
	case view.Scalar:
		value, nullIf = apply("TO_VARIANT", value), nil
	}
	return c.render(value, nullIf)
}
