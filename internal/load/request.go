package load

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/source"
)

// Request asks for the files that match some patterns to be in a table.
type Request struct {
	Ref   contract.Ref
	Files []string
	// Proven lists the patterns that matched before. Only they may now match nothing.
	Proven []string

	Mode Mode
	// Key, OrderBy and DeleteWhen are for Merge.
	Key                 []string
	OrderBy, DeleteWhen string

	// OnError defaults to the table's.
	OnError         contract.OnError
	OnChange        OnChange
	OnUncertain     OnUncertain
	KeepStagedFiles bool
}

// Mode says what the table holds.
type Mode string

// The modes; the empty value is Append.
const (
	// Append keeps every delivery.
	Append Mode = "append"
	// Replace keeps the files that match now.
	Replace Mode = "replace"
	// Merge keeps one row for each key.
	Merge Mode = "merge"
)

// OnChange says what Append does with a file that has changed since it was loaded.
type OnChange string

// The choices; the empty value is RefuseChange.
const (
	RefuseChange  OnChange = "error"
	AppendChange  OnChange = "append"
	ReplaceChange OnChange = "replace"
)

// OnUncertain says what becomes of a file that may or may not be in the table.
type OnUncertain string

// The choices; the empty value is RefuseUncertain.
const (
	RefuseUncertain OnUncertain = "error"
	LoadUncertain   OnUncertain = "load"
	SkipUncertain   OnUncertain = "skip"
)

// complete fills in the defaults, and checks the settings against the table.
func (r Request) complete() (Request, error) {
	r.Mode = cmp.Or(r.Mode, Append)
	r.OnError = cmp.Or(r.OnError, r.Ref.OnError, contract.Abort)
	r.OnChange = cmp.Or(r.OnChange, RefuseChange)
	r.OnUncertain = cmp.Or(r.OnUncertain, RefuseUncertain)
	if r.OnChange == ReplaceChange && r.fileNameColumn() == "" {
		return r, errors.New(`on_change = "replace" finds a file's rows by its name; set metadata_columns = { file_name = "..." } on the table`)
	}
	if r.Mode != Merge {
		return r, r.checkMasks()
	}
	r, err := r.withExactKey()
	return r, cmp.Or(err, r.checkMasks())
}

// withExactKey spells a merge's columns as the table does, and makes a null key a misfit.
func (r Request) withExactKey() (Request, error) {
	r.Key, r.Ref.Columns = slices.Clone(r.Key), slices.Clone(r.Ref.Columns)
	for i, name := range r.Key {
		column, err := r.findColumn("key", name)
		if err != nil {
			return r, err
		}
		r.Key[i], column.NotNull, column.Defaulted = column.Name, true, false
	}
	if r.OrderBy == "" {
		return r, nil
	}
	column, err := r.findColumn("order_by", r.OrderBy)
	if err == nil {
		r.OrderBy = column.Name
	}
	return r, err
}

// findColumn takes a name as it is written, or else as SQL would without quotes.
func (r Request) findColumn(argument, name string) (*contract.Column, error) {
	for _, spelling := range []string{name, strings.ToUpper(name)} {
		i := slices.IndexFunc(r.Ref.Columns, func(column contract.Column) bool { return column.Name == spelling })
		if i >= 0 {
			return &r.Ref.Columns[i], nil
		}
	}
	return nil, fmt.Errorf("%s names %s, but the files fill no such column of %s; use a name from the table's columns", argument, catalog.Quote(name), r.Ref.Table)
}

func (r Request) fileNameColumn() string {
	for _, column := range r.Ref.Columns {
		if column.Role == contract.FileName {
			return column.Name
		}
	}
	return ""
}

func (r Request) inbox() inbox {
	return inbox{Patterns: r.Files, Stage: r.Ref.Stage, StageURL: r.Ref.StageURL, Type: r.Ref.Dialect.Type}
}

// terms are the settings under which an entry of the ledger still holds.
type terms struct {
	Mode Mode `json:"mode,omitempty"`
	// RecordsPath says what a loaded file's rows were. A workbook's is its sheet, after sheetMark.
	RecordsPath string `json:"records_path,omitempty"`
	// Rules is a digest of what a rejected file was checked against, or the rows of Replace were read by.
	Rules string `json:"rules,omitempty"`
	// Folders and PathPattern say which parts of a path are values of the file's rows.
	Folders     bool   `json:"folders,omitempty"`
	PathPattern string `json:"path_pattern,omitempty"`
}

const sheetMark = "sheet "

// findsOtherRows reports whether a file's rows are now looked for elsewhere than where an entry had them.
func (t terms) findsOtherRows(e *entry, filePath string) bool {
	before, now := e.RecordsPath, t.RecordsPath
	isOfSheets := strings.HasPrefix(before, sheetMark) || strings.HasPrefix(now, sheetMark)
	if before == now || !isOfSheets {
		return before != now
	}
	if before == "" || now == "" { // a sheet needs no name while it is the only one
		return false
	}
	return slices.Contains([]string{".xlsx", ".xlsm"}, strings.ToLower(path.Ext(uncompressed(filePath))))
}

// madeRowsOf reports whether an entry is of this mode, which for Replace includes how files are read.
func (t terms) madeRowsOf(e *entry) bool {
	return e.Mode == string(t.Mode) && (t.Mode != Replace || e.Rules == t.Rules)
}

// nameOf is what a file keeps when it is moved or compressed. With other values in its path
// it would give other rows, so those are part of it.
func (t terms) nameOf(filePath string) string {
	return path.Base(uncompressed(filePath)) + t.valuesIn(filePath)
}

// valuesIn spells the values that a path gives to its file's rows.
func (t terms) valuesIn(filePath string) (values string) {
	// A path that misses the pattern has no values, and its check says so.
	fields, _ := infer.PathFields(source.File{Name: filePath}, evidence.ReadOptions{PartitionColumns: &t.Folders, PathPattern: t.PathPattern})
	for _, field := range fields {
		values += "/" + field.Key.Name + "=" + field.Text
	}
	return values
}

func (r Request) currentTerms() terms {
	// Not Encode, whose compression may differ from one release to the next.
	rules, _ := json.Marshal(contract.Ref{Contract: r.Ref.Contract, OnError: r.OnError}) // which takes any ref
	read := r.Ref.ReadOptions()
	recordsPath := cmp.Or(r.Ref.Read.RecordsPath, r.Ref.Dialect.RecordsPath)
	if read.Sheet != "" {
		recordsPath = sheetMark + read.Sheet
	}
	return terms{
		Folders:     r.Ref.HasPathColumns() && (read.PartitionColumns == nil || *read.PartitionColumns),
		PathPattern: read.PathPattern,
		Mode:        r.Mode,
		RecordsPath: recordsPath,
		Rules:       digest(keyDigits, string(rules)),
	}
}
