// Package view turns a table's columns and nested paths into a view's columns. It does no I/O.
package view

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

// Spec is what the user asks of a view.
type Spec struct {
	Flatten []string
	// Include holds patterns for the columns to show, and is nil for all.
	Include []string
	// Overrides are by path or by column name.
	Overrides map[string]Override
	// Typed gives text the types that all_text held back.
	Typed bool
	// Plain leaves out the guards against rounding.
	Plain bool
	// Expressions holds SQL by column name. A nil one leaves that column out.
	Expressions    map[string]*string
	Where, Qualify string
}

// Query is what a view selects.
type Query struct {
	Table  catalog.ObjectName
	NullIf []string
	// Flattens is a chain: each but the first takes its input from the one before.
	Flattens []Flatten
	// Inputs are the typed columns, and the table's others, which only SQL can use.
	Inputs         []Input
	Columns        []Column
	Where, Qualify string
	Plain          bool
	// Collated names the table's columns that have a collation.
	Collated []string
}

// Value is a path within a table's column, or within an element of a flatten.
type Value struct {
	Column string
	// Flatten counts from 1, and is 0 for a table's column.
	Flatten int
	Path    contract.Path
}

// Flatten makes a row of each element of an array, or each entry of an object.
type Flatten struct {
	Of    Input
	Keyed bool
}

// Part says what an input takes from its value.
type Part uint8

// The parts.
const (
	Stored    Part = iota // a table's column as it is
	Converted             // a value that is cast to its type
	Index                 // the position of a flatten's element, from 0
	Key                   // the key of a flatten's entry
)

// Form says how a value is kept in the table.
type Form uint8

// The forms.
const (
	Variant       Form = iota
	Text               // a VARCHAR column
	TextInVariant      // a string, such as a CSV field in RAW
	Scalar             // a column of any other type
)

// Input is a typed column, before expressions.
type Input struct {
	Name string
	// Source identifies the input from one plan to the next, as in ITEMS[*].sku.
	Source  string
	Part    Part
	Value   Value
	Type    catalog.Type
	Reading contract.Reading
	Form    Form
	// Fallbacks read a column's field in RAW. A pipe leaves NULL in a column that cannot hold the value.
	Fallbacks []Input

	// paths are those by which users may know it: from the record, and from the table's column.
	paths []contract.Path
}

// Reads lists the table's columns that the input draws on.
func (in Input) Reads() []string {
	columns := []string{in.Value.Column}
	for _, fallback := range in.Fallbacks {
		columns = append(columns, fallback.Value.Column)
	}
	return columns
}

// Column is one of the view's columns: the input of its name, or else an expression,
// whose type only Snowflake knows.
type Column struct {
	Name       string
	Type       catalog.Type
	Expression string
}

// Build returns a view's query, and the source of each typed column by name. Given those of
// the last build as earlier, columns keep their names.
func Build(ref contract.Ref, spec Spec, earlier map[string]string) (q Query, sources map[string]string, err error) {
	b := newBuilder(ref, spec, earlier)
	if err := b.resolveFlattens(); err != nil {
		return Query{}, nil, err
	}
	for _, column := range b.shown {
		b.visit(b.start(column))
	}
	b.nameInputs()
	b.applyTyped()
	if err := errors.Join(b.applyOverrides(), b.applyInclude()); err != nil {
		return Query{}, nil, err
	}
	b.forgetExcluded()
	sources = make(map[string]string, len(b.Inputs))
	for _, input := range b.Inputs {
		sources[input.Name] = input.Source
	}
	if err := b.chooseColumns(sources); err != nil {
		return Query{}, nil, err
	}
	if b.UsesSQL() {
		b.exposeTable(sources)
	}
	return b.Query, sources, nil
}

// UsesSQL reports whether the query holds the user's own SQL.
func (q Query) UsesSQL() bool {
	return q.Where != "" || q.Qualify != "" || slices.ContainsFunc(q.Columns, func(c Column) bool { return c.Expression != "" })
}

// ConvertsStoredText reports whether the query gives another type to a VARCHAR column of the table.
func (q Query) ConvertsStoredText() bool {
	return slices.ContainsFunc(q.Inputs, func(input Input) bool { return input.Part == Converted && input.Form == Text })
}

// nameInputs settles collisions. Earlier names come first, then the table's own, then the
// fields', and an index or key last.
func (b *builder) nameInputs() {
	namer, named := contract.NewNamer(), make([]bool, len(b.Inputs))
	for i, input := range b.Inputs {
		if name, ok := b.earlierNames[input.Source]; ok {
			b.Inputs[i].Name, named[i] = name, namer.Take(name)
		}
	}
	for _, part := range []Part{Stored, Converted, Index, Key} {
		for i, input := range b.Inputs {
			if input.Part == part && !named[i] {
				named[i] = namer.Take(input.Name)
			}
		}
	}
	for i, input := range b.Inputs {
		if !named[i] {
			b.Inputs[i].Name = namer.Unique(input.Name)
		}
	}
}

// chooseColumns puts an expression in the place of the input of its name, or else at the end.
func (b *builder) chooseColumns(inputs map[string]string) error {
	for _, input := range b.Inputs {
		switch sql, given := b.spec.Expressions[input.Name]; {
		case !given && b.excluded[input.Name]:
		case !given:
			b.Columns = append(b.Columns, Column{Name: input.Name, Type: input.Type})
		case sql != nil:
			b.Columns = append(b.Columns, Column{Name: input.Name, Expression: strings.TrimSpace(*sql)})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.spec.Expressions)) {
		switch sql := b.spec.Expressions[name]; {
		case sql != nil && strings.TrimSpace(*sql) == "":
			return fmt.Errorf("the expression for %s is empty; write SQL, or null to leave the column out", name)
		case inputs[name] != "", b.leftOut[name]:
		case sql == nil:
			return fmt.Errorf("expressions leaves out %q, but the view has no such column; names are exact, and usually upper case", name)
		default:
			b.Columns = append(b.Columns, Column{Name: name, Expression: strings.TrimSpace(*sql)})
		}
	}
	switch {
	case len(b.Columns) == 0:
		return errors.New("expressions leaves the view no column")
	case len(b.Columns) > evidence.MaxColumns:
		return fmt.Errorf("the view would have %d columns, and the limit is %d; name the ones that you need in include",
			len(b.Columns), evidence.MaxColumns)
	}
	return nil
}

// exposeTable lets SQL use the table's columns that the view has taken apart, such as RAW.
func (b *builder) exposeTable(taken map[string]string) {
	for _, column := range b.ref.Columns {
		if taken[column.Name] == "" {
			b.Inputs = append(b.Inputs, Input{Name: column.Name, Value: Value{Column: column.Name}})
		}
	}
}
