package view

import (
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

// landedRaw names the column in which a pipe may land whole records. It is empty if there
// is none, or if the view takes its values on trust.
func (b *builder) landedRaw() string {
	takesPipes := b.ref.Stage != nil && !b.ref.External && !b.ref.Dialect.Header
	if !takesPipes || b.Plain {
		return ""
	}
	return b.raw()
}

// raw names the column that has whole records, if there is one.
func (b *builder) raw() string {
	for _, column := range b.ref.Columns {
		if column.Role == contract.FromRecord {
			return column.Name
		}
	}
	return ""
}

// keepToMasks has a masked latecomer read from its own column, unless RAW is masked too.
func (b *builder) keepToMasks() {
	raw := b.raw()
	if raw == "" || slices.Contains(b.ref.Masked, raw) {
		return
	}
	for _, name := range b.ref.Masked {
		delete(b.late, name)
	}
}

// fallbacks returns where RAW has a column's field. A masked column has none, as its NULL may be the mask.
func (b *builder) fallbacks(name string) []Input {
	column, _ := b.ref.Column(name)
	raw := b.landedRaw()
	if raw == "" || column.InPath || slices.Contains(b.ref.Masked, name) {
		return nil
	}
	form := Variant
	if b.ref.Dialect.Type == evidence.CSV {
		form = TextInVariant
	}
	var fallbacks []Input
	for _, source := range column.Sources() {
		value := Value{Column: raw, Path: source}
		fallbacks = append(fallbacks, Input{Part: Converted, Value: value, Type: column.Type, Reading: column.Reading, Form: form})
	}
	return fallbacks
}

// flattenInput returns what a flatten takes apart. A landed array is checked first, since
// FLATTEN would take an object in its place for an empty one.
func (b *builder) flattenInput(s spot) Input {
	if s.Type.Family == catalog.Array && b.landedRaw() != "" {
		return b.inputAt(s, "")
	}
	return Input{Value: s.value}
}
