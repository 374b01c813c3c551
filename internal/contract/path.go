package contract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/startup"
)

// Path leads from a record to a value.
type Path []Step

// Step is one move into a record: to a field, to one element of an array, or to all of them.
type Step struct {
	Kind  StepKind
	Key   evidence.Key // ToField
	Index int          // ToIndex
}

// StepKind tells the steps apart.
type StepKind uint8

// The kinds of step, written a.b, a[0] and a[*].
const (
	ToField StepKind = iota
	ToIndex
	ToEach // every element of an array, or value of a map
)

// FieldPath is the path of a top-level field.
func FieldPath(key evidence.Key) Path { return Path{{Key: key}} }

// With returns the path one step further, sharing no storage with p.
func (p Path) With(step Step) Path { return append(slices.Clip(p), step) }

// Equal reports whether two paths lead to the same place.
func (p Path) Equal(other Path) bool { return slices.Equal(p, other) }

// HasPrefix reports whether p is prefix or lies within it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && slices.Equal(p[:len(prefix)], prefix)
}

// String writes the path as ParsePath reads it: a.b[0].c, with "quotes" around a name
// that needs them, $3 for an unnamed column and name#2 for a repeated one.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch step.Kind {
		case ToIndex:
			fmt.Fprintf(&text, "[%d]", step.Index)
		case ToEach:
			text.WriteString("[*]")
		case ToField:
			if i > 0 {
				text.WriteByte('.')
			}
			text.WriteString(spellKey(step.Key))
		}
	}
	return text.String()
}

func spellKey(key evidence.Key) string {
	if key.Unnamed() {
		return key.String()
	}
	name := key.Name
	if name == "" || name[0] == '$' && unnamedColumn().MatchString(name) || strings.ContainsAny(name, `.[]"#`) {
		name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	if key.Nth > 0 {
		name += "#" + strconv.Itoa(key.Nth)
	}
	return name
}

var (
	unnamedColumn = startup.Regexp(`^\$[1-9]\d{0,5}$`)
	fieldStep     = startup.Regexp(`^(?:"((?:[^"]|"")*)"|([^.\[\]"#]+))(?:#(\d{1,6}))?`)
	elementStep   = startup.Regexp(`^\[(\*|\d{1,9})\]`)
)

// ParsePath reads a path written as by String.
func ParsePath(text string) (Path, error) {
	if text != "" && text[0] != '$' && !strings.ContainsAny(text, `.[]"#`) {
		return FieldPath(evidence.Key{Name: text}), nil
	}
	var path Path
	for rest := text; rest != "" || path == nil; {
		step, length := parseStep(rest, path == nil)
		if length == 0 {
			return nil, fmt.Errorf(`%q is not a path such as customer.address.city, items[0].sku or "a name.with dots"`, text)
		}
		path, rest = append(path, step), rest[length:]
	}
	return path, nil
}

func parseStep(text string, first bool) (step Step, length int) {
	if match := elementStep().FindStringSubmatch(text); match != nil {
		if match[1] == "*" {
			return Step{Kind: ToEach}, len(match[0])
		}
		index, _ := strconv.Atoi(match[1])
		return Step{Kind: ToIndex, Index: index}, len(match[0])
	}
	rest, dotted := strings.CutPrefix(text, ".")
	match := fieldStep().FindStringSubmatch(rest)
	if match == nil || dotted == first {
		return Step{}, 0
	}
	quoted, bare, nth := match[1], match[2], match[3]
	if unnamedColumn().MatchString(bare) {
		bare, nth = "", bare[1:]
	}
	step.Key.Name = strings.ReplaceAll(quoted, `""`, `"`) + bare
	step.Key.Nth, _ = strconv.Atoi(nth) // absent means zero
	return step, len(text) - len(rest) + len(match[0])
}

// MarshalText writes the path as String does.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (p *Path) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePath(string(text))
	return err
}

// Find returns the evidence at the path, or nil. One element of an array, or one value of
// a map, is judged by the evidence for all of them.
func (p Path) Find(records *evidence.Node) *evidence.Node {
	node := records
	for _, step := range p {
		switch {
		case node == nil:
			return nil
		case step.Kind == ToField && !node.Forms.Has(evidence.Map):
			node = node.Lookup(step.Key)
		default:
			node = node.Element
		}
	}
	return node
}

// SourceName is the column's field as written in the file, or its nested path.
func (c Column) SourceName() string {
	if len(c.Source) == 1 && c.Source[0].Kind == ToField {
		return c.Source[0].Key.String()
	}
	return c.Source.String()
}
