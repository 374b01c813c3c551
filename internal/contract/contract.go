// Package contract is what a table has decided about its files: how they are written,
// which field feeds which column, and how its values are read. It does no I/O.
//
// A contract is made from a table's first files together, and is kept in Terraform's state.
// Later files extend it and never reinterpret it. It holds decisions, and no evidence.
package contract

import (
	"slices"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
)

// Contract ties the fields of a table's files to its columns.
type Contract struct {
	// Dialect is how the files are written. The table's file format describes it.
	Dialect evidence.Dialect `json:"dialect,omitzero"`
	// Header lists the columns of the CSV file that Dialect came from.
	Header []evidence.Key `json:"header,omitempty"`

	// Read, Naming, Conventions and Exclude are the user's settings that a load needs.
	Read        evidence.ReadOptions `json:"read,omitzero"`
	Naming      Naming               `json:"naming,omitempty"`
	Conventions Conventions          `json:"conventions,omitzero"`
	Exclude     []string             `json:"exclude,omitempty"`

	// Columns are in first-seen order.
	Columns []Column `json:"columns,omitempty"`
	// Paths are the typed places inside nested columns, RAW included, in first-seen order,
	// parents before children. Later files only append to them.
	Paths []NestedPath `json:"paths,omitempty"`
	// IgnoresFolders means that key=value folders get no columns unless the user asks, because the table was made without them.
	IgnoresFolders bool `json:"ignores_folders,omitempty"`
	// Texts are the types that columns and paths would have without all_text. They grow as Paths do.
	Texts []NestedPath `json:"texts,omitempty"`
	// Numerals say how to read the texts that are numbers but need cleaning, for a view that types them.
	Numerals []NestedPath `json:"numerals,omitempty"`
	// Dropped lists the fields of dropped columns, which are left out.
	Dropped []Path `json:"dropped,omitempty"`
}

// Conventions settle spellings that allow two readings, in every column.
type Conventions struct {
	DateFormat       string `json:"date_format,omitempty"`
	TimestampFormat  string `json:"timestamp_format,omitempty"`
	DecimalSeparator string `json:"decimal_separator,omitempty"`
}

// Role says what fills a column.
type Role string

// The roles. Only FromField has a source path.
const (
	FromField  Role = ""
	FromRecord Role = "record" // RAW: the whole record
	FromValue  Role = "value"  // VALUE: a record that has no named fields
	FromKey    Role = "key"    // KEY: the record's key in an object keyed by id
	FileName   Role = "file_name"
	RowNumber  Role = "row_number"
	LoadTime   Role = "load_time"
)

// RetypedSuffix ends the name under which a retyped column's old values stay.
const RetypedSuffix = "__OLD"

// Column is one column and where its values come from.
type Column struct {
	Name   string `json:"name"`
	Role   Role   `json:"role,omitempty"`
	Source Path   `json:"source,omitempty"`
	// InPath means that a file's path gives the value, unless the file has such a field.
	InPath bool `json:"in_path,omitempty"`
	// Aliases are the field's other names. A file may have any one of them in place of Source.
	Aliases []Path       `json:"aliases,omitempty"`
	Type    catalog.Type `json:"type"`
	Reading Reading      `json:"reading,omitzero"`
	NotNull bool         `json:"not_null,omitempty"`
	// Defaulted means that a NOT NULL column has a default, which a file without the field takes.
	Defaulted bool `json:"defaulted,omitempty"`
}

// Sources lists every field that may feed the column.
func (c Column) Sources() []Path {
	if c.Role != FromField {
		return nil
	}
	return append([]Path{c.Source}, c.Aliases...)
}

// IsMetadata reports whether the column records where a row came from.
func (c Column) IsMetadata() bool {
	return c.Role == FileName || c.Role == RowNumber || c.Role == LoadTime
}

// NestedPath is a typed place inside a record, from which views make columns.
type NestedPath struct {
	// Path starts at the record.
	Path    Path         `json:"path"`
	Type    catalog.Type `json:"type"`
	Reading Reading      `json:"reading,omitzero"`
	// Map marks an object whose keys are data. Its values are at Path plus an Each step.
	Map bool `json:"map,omitempty"`
	// Exact marks a NUMBER some of whose rows a FLOAT would round.
	Exact bool `json:"exact,omitempty"`
}

// Exists reports whether any file has been read for the table.
func (c Contract) Exists() bool { return len(c.Columns) > 0 }

// HasColumnsBesideRaw reports whether some fields are both in a column and in RAW.
func (c Contract) HasColumnsBesideRaw() bool { return c.HasRole(FromRecord) && c.HasRole(FromField) }

// HasRole reports whether some column has the role.
func (c Contract) HasRole(role Role) bool {
	return slices.ContainsFunc(c.Columns, func(column Column) bool { return column.Role == role })
}

// FollowsRaw reports whether the column was added for a new field after the table had RAW.
// RAW is then the only place that has the field for every row: a pipe does not fill such a column.
func (c Contract) FollowsRaw(column Column) bool {
	if column.Role != FromField || column.InPath || len(column.Source) != 1 {
		return false
	}
	raw := slices.IndexFunc(c.Columns, func(other Column) bool { return other.Role == FromRecord })
	isLater := raw >= 0 && slices.ContainsFunc(c.Columns[raw:], func(other Column) bool { return other.Name == column.Name })
	return isLater && column.Name == c.Naming.Name(column.Source, 0) // any other name is an override's, or has a suffix
}

// HasPathColumns reports whether any column is filled from the files' paths.
func (c Contract) HasPathColumns() bool {
	return slices.ContainsFunc(c.Columns, func(column Column) bool { return column.InPath })
}

// Column returns the column with exactly this name.
func (c Contract) Column(name string) (Column, bool) {
	i := slices.IndexFunc(c.Columns, func(column Column) bool { return column.Name == name })
	if i < 0 {
		return Column{}, false
	}
	return c.Columns[i], true
}

// Equal reports whether two contracts hold the same decisions.
func (c Contract) Equal(other Contract) bool {
	return Ref{Contract: c}.Equal(Ref{Contract: other})
}
