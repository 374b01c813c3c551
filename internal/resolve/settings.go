package resolve

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unicode/utf8"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/spelling"
)

// Sizing says how much room numbers get.
type Sizing string

// The sizings; the empty value is Safe.
const (
	Safe  Sizing = "safe"
	Tight Sizing = "tight"
)

// Layout says whether fields get columns, the whole record gets one, or both.
type Layout string

// The layouts; the empty value is Columns.
const (
	Columns Layout = "columns"
	Variant Layout = "variant"
	Both    Layout = "both"
)

// The values that each setting accepts, the default first.
var (
	Sizings = []Sizing{Safe, Tight}
	Layouts = []Layout{Columns, Variant, Both}
)

// Settings are the user's settings for turning evidence into columns.
type Settings struct {
	Naming    contract.Naming     `json:"naming,omitempty"`
	Sizing    Sizing              `json:"sizing,omitempty"`
	Layout    Layout              `json:"layout,omitempty"`
	Overrides map[string]Override `json:"overrides,omitempty"` // by column name
	Exclude   []string            `json:"exclude,omitempty"`
	AllText   bool                `json:"all_text,omitempty"`
	Metadata  MetadataColumns     `json:"metadata_columns,omitzero"`

	contract.Conventions
}

// Override is the user's word on one column. Every part is optional, but it must have one.
type Override struct {
	Source       string        `json:"source,omitempty"`
	Aliases      []string      `json:"aliases,omitempty"`
	Type         *catalog.Type `json:"type,omitempty"`
	Format       string        `json:"format,omitempty"`
	Nullable     *bool         `json:"nullable,omitempty"`
	Comment      *string       `json:"comment,omitempty"`
	PreviousName string        `json:"previous_name,omitempty"`
}

// MetadataColumns names the columns that record where a row came from. An empty name means none.
type MetadataColumns struct {
	FileName  string `json:"file_name,omitempty"`
	RowNumber string `json:"row_number,omitempty"`
	LoadTime  string `json:"load_time,omitempty"`
}

// Check reports a setting that has no meaning, before any file is read.
func (s Settings) Check() error {
	errs := []error{
		oneOf("naming", s.Naming, contract.Namings), oneOf("sizing", s.Sizing, Sizings), oneOf("layout", s.Layout, Layouts),
		oneOf("decimal_separator", s.DecimalSeparator, []string{".", ","}),
	}
	for _, format := range []string{s.DateFormat, s.TimestampFormat} {
		if canonical, err := spelling.Canonical(format); err != nil {
			errs = append(errs, err)
		} else if canonical == spelling.Compact || spelling.IsCount(canonical) {
			errs = append(errs, fmt.Errorf("%q would make dates of all whole numbers: give it as the format in one column's override", format))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Overrides)) {
		if _, err := canonicalFormat(s.Overrides[name].Format); err != nil {
			errs = append(errs, fmt.Errorf("override %s: %w", name, err))
		}
		if s.Overrides[name].setsNothing() {
			errs = append(errs, badSetting(fmt.Sprintf("override %s sets nothing", name)).Advise(
				"its members are source, aliases, type, format, nullable, comment and previous_name, and Terraform drops a misspelt one without a word", finding.Overrides))
		}
		if length := utf8.RuneCountInString(name); length == 0 || length > catalog.MaxNameLength {
			errs = append(errs, fmt.Errorf("override %q: a column's name has 1 to %d characters", name, catalog.MaxNameLength))
		}
	}
	return errors.Join(errs...)
}

func oneOf[T ~string](setting string, value T, choices []T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, but must be one of %q", setting, value, choices)
}

func (o Override) setsNothing() bool {
	o.Aliases = slices.Concat(o.Aliases) // an empty list is none
	return reflect.ValueOf(o).IsZero()
}

// fields lists the fields that the override names, its source first.
func (o Override) fields() []string {
	if o.Source == "" {
		return o.Aliases
	}
	return append([]string{o.Source}, o.Aliases...)
}

// Fields lists the top-level fields that the overrides name.
func (s Settings) Fields() []evidence.Key {
	var keys []evidence.Key
	for _, name := range slices.Sorted(maps.Keys(s.Overrides)) {
		for _, text := range s.Overrides[name].fields() {
			key := evidence.Key{Name: text}
			if path, _ := contract.ParsePath(text); len(path) == 1 {
				key = path[0].Key
			}
			keys = append(keys, key)
		}
	}
	return keys
}

// renames maps each previous_name to the name that replaces it.
func (s Settings) renames() map[string]string {
	renames := map[string]string{}
	for name, override := range s.Overrides {
		if override.PreviousName != "" {
			renames[override.PreviousName] = name
		}
	}
	return renames
}

func (m MetadataColumns) columns() []contract.Column {
	all := []contract.Column{{Role: contract.FileName, Name: m.FileName}, {Role: contract.RowNumber, Name: m.RowNumber}, {Role: contract.LoadTime, Name: m.LoadTime}}
	return slices.DeleteFunc(all, func(c contract.Column) bool { return c.Name == "" })
}

// canonicalFormat checks an override's format, which is that of a date or says which side of an account is negative.
func canonicalFormat(format string) (string, error) {
	if side, _ := spelling.NegativeSide(format); side != "" {
		return side.Format(), nil
	}
	return spelling.Canonical(format)
}
