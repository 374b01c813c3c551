package contract

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
)

// IsVersion1 reports whether a ref is from the first version, which was plain JSON.
func IsVersion1(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "{") }

// WithTexts adds Texts to a ref of the first version, which stays one.
func WithTexts(version1 string, texts []NestedPath) string {
	return withMember(version1, "texts", texts)
}

func withMember[T []NestedPath | unrecorded](version1, name string, value T) string {
	text, _ := json.Marshal(value) // they hold nothing that JSON cannot
	return strings.Replace(version1, "{", fmt.Sprintf("{%q:%s,", name, text), 1)
}

// refV1 keyed columns and paths by name, and numbered them.
type refV1 struct {
	Version int `json:"version"`
	Ref
	Columns map[string]entryV1 `json:"columns"`
	Paths   map[string]entryV1 `json:"paths"`
	// Unrecorded is added by WithUnrecorded.
	Unrecorded unrecorded `json:"unrecorded"`
}

type entryV1 struct {
	N      int          `json:"n"`
	Role   Role         `json:"role"`
	Source Path         `json:"source"`
	Former []Path       `json:"former"`
	Type   catalog.Type `json:"type"`
	Reading
	NotNull bool `json:"not_null"`
	Map     bool `json:"map"`
}

// reading keeps the entry as lenient as every column of that version was, and its UUIDs as they were loaded.
func (e entryV1) reading(files evidence.FileType) Reading {
	e.Lenient = true
	e.HexUUIDs = files == evidence.Parquet && e.Type.Family == catalog.Varchar
	return e.Reading
}

func decodeVersion1(text string) (Ref, error) {
	var stored refV1
	if err := json.Unmarshal([]byte(text), &stored); err != nil || stored.Version != 1 {
		return Ref{}, errNoRef
	}
	ref := stored.Ref
	ref.Ledger, ref.OnError, ref.IgnoresFolders = DefaultLedger(ref.Table), Abort, len(stored.Columns) > 0
	for _, name := range inOrder(stored.Columns) {
		e := stored.Columns[name]
		ref.Columns = append(ref.Columns, Column{
			Name: name, Role: e.Role, Source: e.Source, Aliases: e.Former, Type: e.Type, Reading: e.reading(ref.Dialect.Type), NotNull: e.NotNull,
		})
	}
	for _, spelled := range inOrder(stored.Paths) {
		path, err := ParsePath(spelled)
		if err != nil {
			return Ref{}, fmt.Errorf("reading the ref: %w", err)
		}
		e := stored.Paths[spelled]
		exact := e.Type.Family == catalog.Number // that version did not record what a FLOAT would round
		ref.Paths = append(ref.Paths, NestedPath{Path: path, Type: e.Type, Reading: e.reading(ref.Dialect.Type), Map: e.Map, Exact: exact})
	}
	stored.Unrecorded.addTo(&ref.Contract)
	if ref.Header == nil && ref.Dialect.Type == evidence.CSV { // it was left out where the columns give it
		for _, column := range ref.Columns {
			if len(column.Source) == 1 {
				ref.Header = append(ref.Header, column.Source[0].Key)
			}
		}
	}
	return ref, nil
}

func inOrder(entries map[string]entryV1) []string {
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int { return entries[a].N - entries[b].N })
}
