package avro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/twmb/avro"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format/declared"
	"terraform-provider-inferred/internal/spelling"
)

// count is a logical type that stores a time or timestamp as a number. Snowflake may hand a
// COPY that number, so the evidence says how to read it.
type count struct {
	storedAs       string
	form           evidence.Forms
	pattern        string
	fractionDigits int
}

var counts = map[string]count{
	"time-millis":            {"int", evidence.Time, spelling.EpochMilliseconds, 3},
	"time-micros":            {"long", evidence.Time, spelling.EpochMicroseconds, 6},
	"timestamp-millis":       {"long", evidence.ZonedTimestamp, spelling.EpochMilliseconds, 3},
	"timestamp-micros":       {"long", evidence.ZonedTimestamp, spelling.EpochMicroseconds, 6},
	"timestamp-nanos":        {"long", evidence.ZonedTimestamp, spelling.EpochNanoseconds, 9},
	"local-timestamp-millis": {"long", evidence.Timestamp, spelling.EpochMilliseconds, 3},
	"local-timestamp-micros": {"long", evidence.Timestamp, spelling.EpochMicroseconds, 6},
	"local-timestamp-nanos":  {"long", evidence.Timestamp, spelling.EpochNanoseconds, 9},
}

func isBytes(t *avro.SchemaNode) bool { return t.Type == "bytes" || t.Type == "fixed" }

func isDecimal(t *avro.SchemaNode) bool {
	return isBytes(t) && t.LogicalType == "decimal" && t.Precision > 0
}

// isDate reports a count of days, which no function that COPY allows can turn into a date.
func isDate(t *avro.SchemaNode) bool { return t.Type == "int" && t.LogicalType == "date" }

func isPackedUUID(t *avro.SchemaNode) bool {
	return t.Type == "fixed" && t.Size == 16 && t.LogicalType == "uuid"
}

type logicalType struct {
	name  string
	scale int
}

// walker turns a schema into evidence.
type walker struct {
	// definitions gives the named type that each reference means.
	definitions map[*avro.SchemaNode]*avro.SchemaNode
	// rewrite says why the file must be rewritten, if it must.
	rewrite string
	// logicalTypes has what the schema's canonical form leaves out, but changes what its bytes mean.
	logicalTypes []logicalType
	// open holds the records being described, so that one that holds itself ends.
	open  map[*avro.SchemaNode]bool
	paths int
}

func newWalker(root *avro.SchemaNode) *walker {
	w := &walker{definitions: map[*avro.SchemaNode]*avro.SchemaNode{}, open: map[*avro.SchemaNode]bool{}}
	w.survey(root, "", map[string]*avro.SchemaNode{})
	return w
}

// survey visits each type once, as written, to resolve names and find what needs rewriting.
func (w *walker) survey(t *avro.SchemaNode, namespace string, named map[string]*avro.SchemaNode) {
	switch t.Type {
	case "record", "error", "enum", "fixed":
		name := t.Name
		if namespace = t.Namespace; strings.Contains(name, ".") {
			namespace = name[:strings.LastIndex(name, ".")]
		}
		named[fullName(namespace, name)] = t
	case "null", "boolean", "int", "long", "float", "double", "string", "bytes", "array", "map", "union":
	default:
		if w.definitions[t] = named[fullName(namespace, t.Type)]; w.definitions[t] == nil {
			w.definitions[t] = named[t.Type]
		}
	}
	if isDecimal(t) || isPackedUUID(t) || isDate(t) {
		w.rewrite = "it holds Avro dates, decimals or UUIDs, which a COPY gets as raw numbers and bytes"
	}
	w.logicalTypes = append(w.logicalTypes, logicalType{t.LogicalType, t.Scale})
	for i := range t.Fields {
		liftLogicalType(&t.Fields[i])
		w.survey(&t.Fields[i].Type, namespace, named)
	}
	for i := range t.Branches {
		w.survey(&t.Branches[i], namespace, named)
	}
	for _, inner := range []*avro.SchemaNode{t.Items, t.Values} {
		if inner != nil {
			w.survey(inner, namespace, named)
		}
	}
}

// liftLogicalType moves a logical type that was written beside a field's type into it. The
// mistake is common, and the library's decoder forgives it in the same way.
func liftLogicalType(field *avro.SchemaField) {
	logical, _ := field.Props["logicalType"].(string)
	if logical == "" {
		return
	}
	t := &field.Type
	if i := slices.IndexFunc(t.Branches, func(branch avro.SchemaNode) bool { return branch.Type != "null" }); i >= 0 {
		t = &t.Branches[i]
	}
	precision, _ := field.Props["precision"].(int64)
	scale, _ := field.Props["scale"].(int64)
	t.LogicalType, t.Precision, t.Scale = cmp.Or(t.LogicalType, logical), cmp.Or(t.Precision, int(precision)), cmp.Or(t.Scale, int(scale))
}

func fullName(namespace, name string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return strings.TrimPrefix(name, ".")
	}
	return namespace + "." + name
}

func (w *walker) value(t *avro.SchemaNode, into *evidence.Node, depth int) error {
	if depth > evidence.MaxDepth {
		return declared.ErrTooDeep
	}
	if definition := w.definitions[t]; definition != nil {
		t = definition
	}
	w.paths++
	switch t.Type {
	case "record", "error":
		return w.record(t, into, depth)
	case "array":
		into.Mark(evidence.Array, 0)
		return w.value(t.Items, into.Elements(), depth+1)
	case "map":
		into.Mark(evidence.Object|evidence.Map, 0)
		return w.value(t.Values, into.Elements(), depth+1)
	case "union":
		return w.union(t.Branches, into, depth)
	default:
		scalar(t, into)
		return nil
	}
}

func (w *walker) record(t *avro.SchemaNode, into *evidence.Node, depth int) error {
	into.Mark(evidence.Object, 0)
	// References let a short schema stand for an endless or enormous tree.
	if w.open[t] || w.paths > evidence.MaxPaths {
		return nil
	}
	w.open[t] = true
	defer delete(w.open, t)
	for i, field := range t.Fields {
		if err := w.value(&t.Fields[i].Type, into.Field(evidence.Key{Name: field.Name}), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// union describes an optional value as that value, and int beside long, or float beside
// double, as the wider. Any other choice has no one type.
func (w *walker) union(branches []avro.SchemaNode, into *evidence.Node, depth int) error {
	var choices []*avro.SchemaNode
	for i := range branches {
		if branches[i].Type == "null" {
			into.Mark(evidence.Null, 0)
		} else {
			choices = append(choices, &branches[i])
		}
	}
	only := func(types ...string) bool {
		return !slices.ContainsFunc(choices, func(t *avro.SchemaNode) bool { return t.LogicalType != "" || !slices.Contains(types, t.Type) })
	}
	if len(choices) > 1 && !only("int", "long") && !only("float", "double") {
		into.Mark(evidence.DeclaredAny, 0)
		return nil
	}
	for _, choice := range choices {
		if err := w.value(choice, into, depth); err != nil {
			return err
		}
	}
	return nil
}

func scalar(t *avro.SchemaNode, into *evidence.Node) {
	switch c := counts[t.LogicalType]; {
	case c.storedAs == t.Type:
		into.Mark(c.form, 0)
		into.Spell(c.pattern, finding.Position{})
		into.Fraction.Raise(c.fractionDigits, 0)
	case isDate(t):
		into.Mark(evidence.Date|evidence.ISO, 0)
	case isDecimal(t) && declared.FitsNumber(t.Precision, t.Scale):
		declared.Decimal(into, t.Precision, t.Scale)
	case isDecimal(t), isPackedUUID(t), t.Type == "string", t.Type == "enum":
		into.Mark(evidence.DeclaredText, 0)
	case isBytes(t):
		into.Mark(evidence.Binary, 0)
	case t.Type == "int":
		declared.Integer(into, declared.Largest(32, true))
	case t.Type == "long":
		declared.Integer(into, declared.Largest(64, true))
	case t.Type == "float", t.Type == "double":
		into.Mark(evidence.DeclaredFloat, 0)
	case t.Type == "boolean":
		into.Mark(evidence.Boolean, 0)
	case t.Type == "null":
		into.Mark(evidence.Null, 0)
	default:
		into.Mark(evidence.DeclaredAny, 0)
	}
}
