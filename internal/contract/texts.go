package contract

import (
	"slices"

	"terraform-provider-inferred/internal/catalog"
)

// Typed returns the contract as it would be without all_text: with the types in Texts.
func (c Contract) Typed() Contract {
	texts := make(map[string]NestedPath, len(c.Texts))
	for _, text := range c.Texts {
		texts[text.Path.String()] = text
	}
	c.Columns, c.Paths = slices.Clone(c.Columns), slices.Clone(c.Paths)
	for i, column := range c.Columns {
		if text, found := texts[column.Source.String()]; found && column.IsText() {
			c.Columns[i].Type, c.Columns[i].Reading = text.Type, text.Reading
		}
	}
	for i, nested := range c.Paths {
		if text, found := texts[nested.Path.String()]; found && nested.Type.Family == catalog.Varchar {
			c.Paths[i] = text
		}
	}
	return c
}

// IsText reports whether the column holds a field as VARCHAR.
func (c Column) IsText() bool { return c.Role == FromField && c.Type.Family == catalog.Varchar }

// NumeralsAt returns how to read the text at a path as numbers, if a cast will not do.
func (c Contract) NumeralsAt(path Path) (reading Reading, found bool) {
	for _, numerals := range c.Numerals {
		if numerals.Path.Equal(path) {
			return numerals.Reading, true
		}
	}
	return Reading{}, false
}
