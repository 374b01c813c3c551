package view

import (
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

type builder struct {
	Query
	ref    contract.Ref
	spec   Spec
	record *contract.Place
	// shown has the table's columns that the view draws on, and late the names of the latecomers.
	shown []contract.Column
	late  map[string]bool
	// held has the record's paths that a table's column holds.
	held map[string]bool
	// leftOut has the names of the objects that expressions leaves out.
	leftOut map[string]bool
	// excluded has the names of the inputs that include leaves out.
	excluded map[string]bool

	// The rest is by source.
	earlierNames map[string]string
	flattened    map[string]bool
	picked       map[string][]int
	// asked has every source on the way of an entry of flatten.
	asked map[string]bool
}

func newBuilder(ref contract.Ref, spec Spec, earlier map[string]string) *builder {
	b := &builder{
		Query: Query{Table: ref.Table, NullIf: ref.Read.NullIf, Where: strings.TrimSpace(spec.Where), Qualify: strings.TrimSpace(spec.Qualify), Plain: spec.Plain},
		ref:   ref, spec: spec, record: ref.Places(),
		held: map[string]bool{}, leftOut: map[string]bool{}, excluded: map[string]bool{},
		earlierNames: map[string]string{}, flattened: map[string]bool{}, picked: map[string][]int{}, asked: map[string]bool{},
	}
	if spec.Typed {
		b.record = ref.Typed().Places()
	}
	read := newReadEarlier(earlier)
	b.late = read.latecomers(ref.Contract)
	b.keepToMasks()
	for _, column := range ref.Columns {
		// A whole field would only repeat what RAW shows, under the same name.
		if repeats := b.late[column.Name] && len(column.Source) == 1; !repeats || read[sourceOf(column).String()] {
			b.shown = append(b.shown, column)
		}
		if b.late[column.Name] {
			continue
		}
		b.held[column.Source.String()] = true
		for _, former := range column.Aliases {
			b.held[former.String()] = true
		}
	}
	for _, dropped := range ref.Dropped {
		b.held[dropped.String()] = true // so that RAW does not bring it back
	}
	for name, source := range earlier {
		b.earlierNames[source] = name
	}
	return b
}

// start returns the spot for the whole of a table's column.
func (b *builder) start(column contract.Column) spot {
	own := sourceOf(column)
	s := spot{Place: &contract.Place{}, value: Value{Column: column.Name}, source: own, field: column.Source, label: own}
	inRecord := column.Role == contract.FromField || column.Role == contract.FromValue || column.Role == contract.FromRecord
	if place := b.record.Find(column.Source); place != nil && inRecord && column.Type.Family.IsNested() {
		*s.Place = *place
	}
	s.Type = column.Type
	if column.Role == contract.FromRecord && len(s.Fields) > 0 && s.Element == nil {
		s.Type, s.label = catalog.TypeOf(catalog.Object), nil // its fields need no prefix
	}
	return s
}

// visit adds the inputs at and below a spot. An object gives way to its fields, and a
// flattened value to its elements; a VARIANT stays, since it may hold something else.
func (b *builder) visit(s spot) {
	id, name := s.id(), b.name(s)
	flattened := b.flattened[id]
	if sql, given := b.spec.Expressions[name]; given && sql == nil && len(s.Fields) > 0 && !b.asked[id] {
		b.leftOut[name] = true
		return
	}
	_, existed := b.earlierNames[id]
	if s.Type.Family == catalog.Variant || !flattened && (len(s.Fields) == 0 || existed) {
		b.addValue(s, name)
	}
	if !flattened || s.isArray() {
		for _, field := range s.Fields {
			if inner := s.toField(field); !b.held[inner.field.String()] || b.asked[inner.id()] {
				b.visit(inner)
			}
		}
	}
	for _, index := range b.picked[id] {
		b.visit(s.toIndex(index))
	}
	if flattened {
		b.flatten(s)
	}
}

func (b *builder) name(s spot) string {
	if s.isStored() {
		return s.value.Column
	}
	return b.ref.Naming.Name(s.title(), len(b.Inputs)+1)
}

func (b *builder) addValue(s spot, name string) { b.Inputs = append(b.Inputs, b.inputAt(s, name)) }

func (b *builder) inputAt(s spot, name string) Input {
	input := Input{Name: name, Source: s.id(), Part: Converted, Value: s.value, Type: s.Type, Reading: s.Reading}
	input.Form, input.paths = b.formOf(s), []contract.Path{s.field, s.source}
	if s.isStored() {
		input.Part, input.Fallbacks = Stored, b.fallbacks(s.value.Column)
	}
	if s.label == nil {
		input.Type = catalog.TypeOf(catalog.Variant)
	}
	return input
}

func (b *builder) formOf(s spot) Form {
	switch family := s.Type.Family; {
	case family.IsNested():
		return Variant
	case s.isStored() && family == catalog.Varchar:
		return Text
	case s.isStored():
		return Scalar
	case b.ref.Dialect.Type == evidence.CSV:
		return TextInVariant
	}
	return Variant
}

func (b *builder) flatten(s spot) {
	b.Flattens = append(b.Flattens, Flatten{Of: b.flattenInput(s), Keyed: !s.isArray()})
	s.label = s.title()
	each := s.toEach(len(b.Flattens))
	part, word, t := Index, "INDEX", catalog.TypeOf(catalog.Number)
	if !s.isArray() {
		part, word, t = Key, "KEY", catalog.TypeOf(catalog.Varchar)
	}
	b.Inputs = append(b.Inputs, Input{
		Name:   b.ref.Naming.Name(s.label.With(named(word)), 0),
		Source: each.id() + " " + strings.ToLower(word), Part: part, Value: each.value, Type: t,
	})
	b.visit(each)
}
