package view

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/spelling"
)

// Override gives one of the view's columns another type than the inferred one.
type Override struct {
	Type   catalog.Type
	Format string
}

// applyTyped converts the table's text columns to their inferred types. Nested text has them already.
func (b *builder) applyTyped() {
	if !b.spec.Typed {
		return
	}
	inferred := b.ref.Typed()
	for i, input := range b.Inputs {
		column, _ := inferred.Column(input.Value.Column)
		if input.Part == Stored && input.Form == Text && column.Type.Family != catalog.Varchar {
			b.Inputs[i].Part, b.Inputs[i].Type, b.Inputs[i].Reading = Converted, column.Type, column.Reading
			for n := range input.Fallbacks {
				input.Fallbacks[n].Type, input.Fallbacks[n].Reading = column.Type, column.Reading
			}
		}
	}
}

func (b *builder) applyOverrides() error {
	overridden := map[int]string{}
	for _, key := range slices.Sorted(maps.Keys(b.spec.Overrides)) {
		i := b.inputCalled(key)
		if i < 0 {
			return fmt.Errorf("overrides: %q is no column; %s", key, b.suggestPath(key))
		}
		if other, taken := overridden[i]; taken {
			return fmt.Errorf("overrides: %q and %q are both the column %s; remove one", other, key, b.Inputs[i].Name)
		}
		overridden[i] = key
		if err := b.override(&b.Inputs[i], b.spec.Overrides[key]); err != nil {
			return fmt.Errorf("overrides: %q: %w", key, err)
		}
	}
	return nil
}

// inputCalled returns the index of the input with that path or else that name, or -1.
func (b *builder) inputCalled(key string) int {
	hasPath := func(input Input) bool {
		return input.isValue() && slices.ContainsFunc(input.paths, func(path contract.Path) bool { return slices.Contains(path.Spellings(), key) })
	}
	if i := slices.IndexFunc(b.Inputs, hasPath); i >= 0 {
		return i
	}
	return slices.IndexFunc(b.Inputs, func(input Input) bool { return input.isValue() && input.Name == key })
}

func (b *builder) override(input *Input, o Override) error {
	format, err := spelling.Canonical(o.Format)
	if err != nil {
		return err
	}
	from, to := input.Type.Family, o.Type.Family
	if err := checkOverride(from, to, format); err != nil {
		return err
	}
	for i := range input.Fallbacks {
		input.Fallbacks[i].paths = input.paths
		if err := b.override(&input.Fallbacks[i], o); err != nil {
			return err
		}
	}
	if to != catalog.Number {
		o.Type = catalog.TypeOf(to) // a view stores nothing, so a length would limit nothing
	}
	isText := from == catalog.Varchar && !input.Reading.Exponents
	if isText && input.Form == Variant && b.ref.Dialect.Type == evidence.JSON {
		input.Form = TextInVariant
	}
	if from == catalog.Varchar || from == catalog.Variant {
		input.Reading.Lenient, input.Reading.DecimalMark = true, b.ref.Conventions.DecimalSeparator
	}
	if numerals, found := b.ref.NumeralsAt(input.paths[0]); found && from == catalog.Varchar && isNumeric(to) {
		input.Reading = numerals
		input.Reading.DecimalMark = cmp.Or(numerals.DecimalMark, b.ref.Conventions.DecimalSeparator)
	}
	if format != "" {
		input.Reading.Formats = []string{format}
	}
	if input.Part == Converted || input.Type != o.Type {
		input.Part, input.Type = Converted, o.Type
	}
	return nil
}

func isNumeric(f catalog.Family) bool { return f == catalog.Number || f == catalog.Float }

// checkOverride refuses what would fail on every row.
func checkOverride(from, to catalog.Family, format string) error {
	switch {
	case format != "" && !to.IsTemporal():
		return errors.New("a format is for dates and times")
	case from == to, from == catalog.Variant, to == catalog.Variant:
	case from == catalog.Varchar && !to.IsNested(), isNumeric(from) && isNumeric(to):
	case to == catalog.Varchar && from != catalog.Float:
	case from == catalog.Number && to.IsTemporal():
		if format != spelling.Compact && !spelling.IsCount(format) {
			return errors.New(`say how its numbers are read, with format = "epoch_seconds", "epoch_milliseconds" or "YYYYMMDD"`)
		}
	default:
		return fmt.Errorf("%s does not become %s without a change; write that conversion in expressions", from, to)
	}
	return nil
}
