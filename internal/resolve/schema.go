package resolve

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
)

const schemaVersion = 1

// storedSchema is schema_json: the evidence without values, counts or locations, and the
// settings that turn it into columns.
type storedSchema struct {
	Version  int                    `json:"version"`
	Read     evidence.ReadOptions   `json:"read,omitzero"`
	Settings Settings               `json:"options,omitzero"`
	Partial  bool                   `json:"partial,omitempty"`
	Files    []evidence.FileSummary `json:"dialects"`
	Keys     *storedNode            `json:"keys,omitempty"`
	Path     *storedNode            `json:"path,omitempty"`
	Records  *storedNode            `json:"records"`
}

type storedNode struct {
	Name          string       `json:"name,omitempty"`
	Nth           int          `json:"nth,omitempty"`
	Forms         []string     `json:"forms,omitempty"`
	Length        int          `json:"length,omitempty"`
	IntegerDigits int          `json:"integer_digits,omitempty"`
	Point         storedDigits `json:"point,omitzero"`
	Comma         storedDigits `json:"comma,omitzero"`
	Fraction      int          `json:"fraction,omitempty"`
	Spellings     []string     `json:"spellings,omitempty"`
	Units         []string     `json:"units,omitempty"`
	storedClues
	Fields  []*storedNode `json:"fields,omitempty"`
	Element *storedNode   `json:"element,omitempty"`
}

// storedClues holds the clues that decide a type.
type storedClues struct {
	LooseSign  bool `json:"loose_sign,omitempty"`
	Twins      bool `json:"twins,omitempty"`
	Tabbed     bool `json:"tabbed,omitempty"`
	AlikeDates bool `json:"alike_dates,omitempty"`
	NumberKeys bool `json:"number_keys,omitempty"`
	Sided      bool `json:"sided,omitempty"`
	DoubleDash bool `json:"double_dash,omitempty"`
}

func storeClues(node *evidence.Node) storedClues {
	return storedClues{
		LooseSign: node.Clues.Has(evidence.LooseSign), Twins: node.HasTwins(), NumberKeys: node.Clues.Has(evidence.NumberKeys),
		Tabbed: node.Clues.Has(evidence.Tabbed), AlikeDates: node.HasOpenOrder() && !node.Clues.Has(evidence.UnlikeDates),
		Sided: node.Clues.Has(evidence.Sided), DoubleDash: node.Clues.Has(evidence.DoubleDash),
	}
}

func (s storedClues) restore() (clues evidence.Clues) {
	for clue, holds := range map[evidence.Clues]bool{
		evidence.LooseSign: s.LooseSign, evidence.Twins: s.Twins, evidence.NumberKeys: s.NumberKeys,
		evidence.Tabbed: s.Tabbed, evidence.UnlikeDates: !s.AlikeDates,
		evidence.Sided: s.Sided, evidence.DoubleDash: s.DoubleDash,
	} {
		if holds {
			clues |= clue
		}
	}
	return clues
}

type storedDigits struct {
	Whole   int `json:"whole,omitempty"`
	Scale   int `json:"scale,omitempty"`
	Written int `json:"written,omitempty"`
}

// EncodeSchema writes a sample and its settings as schema_json.
func EncodeSchema(sample *evidence.Sample, settings Settings) string {
	stored := storedSchema{
		Version: schemaVersion, Read: sample.Options, Settings: settings, Partial: sample.Partial,
		Files: distinctFiles(sample.Files), Keys: storeNode(sample.Keys, (*evidence.Node).DataKeys),
	}
	if len(sample.Path.Fields) > 0 {
		stored.Path = storeNode(sample.Path, func(*evidence.Node) map[evidence.Key]bool { return nil })
	}
	isJSON := sample.Type() == evidence.JSON
	named := settings.Fields()
	stored.Records = storeNode(sample.Records, func(object *evidence.Node) map[evidence.Key]bool {
		if !isJSON {
			return nil
		}
		isData := object.DataKeys()
		maps.DeleteFunc(isData, func(key evidence.Key, _ bool) bool { return slices.Contains(named, key) })
		return isData
	})
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(stored); err != nil {
		panic(err) // these types hold nothing that JSON cannot
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// distinctFiles keeps the newest file of each dialect, in order.
func distinctFiles(files []evidence.FileSummary) []evidence.FileSummary {
	var distinct []evidence.FileSummary
	for _, file := range files {
		file.Dialect = forFormat(file.Dialect)
		distinct = slices.DeleteFunc(distinct, func(earlier evidence.FileSummary) bool { return earlier.Dialect == file.Dialect })
		distinct = append(distinct, file)
	}
	return distinct
}

// storeNode leaves out the fields that dataKeys names.
func storeNode(node *evidence.Node, dataKeys func(*evidence.Node) map[evidence.Key]bool) *storedNode {
	if node == nil {
		return nil
	}
	digits := func(d evidence.Digits) storedDigits { return storedDigits{d.Whole.N, d.Scale.N, d.Written} }
	stored := &storedNode{
		Name: node.Key.Name, Nth: node.Key.Nth, Forms: node.Forms.Names(),
		Length: node.Length.N, IntegerDigits: node.IntegerDigits.N, Point: digits(node.Point), Comma: digits(node.Comma),
		Fraction: node.Fraction.N, Element: storeNode(node.Element, dataKeys),
	}
	for _, spelling := range node.Spellings {
		stored.Spellings = append(stored.Spellings, spelling.Pattern)
	}
	slices.Sort(stored.Spellings)
	for _, unit := range node.Units {
		stored.Units = append(stored.Units, unit.Symbol)
	}
	slices.Sort(stored.Units)
	stored.storedClues = storeClues(node)
	isData := dataKeys(node)
	if len(isData) > 0 {
		stored.Forms = (node.Forms | evidence.DataKeys).Names()
	}
	for _, field := range node.Fields {
		if !isData[field.Key] {
			stored.Fields = append(stored.Fields, storeNode(field, dataKeys))
		}
	}
	return stored
}

// schemaPosition stands in messages for the locations that schema_json leaves out.
var schemaPosition = finding.Position{File: "from_schema"}

// DecodeSchema reads what EncodeSchema wrote.
func DecodeSchema(text string) (*evidence.Sample, Settings, error) {
	var stored storedSchema
	err := json.Unmarshal([]byte(text), &stored)
	if stored.Version > schemaVersion {
		return nil, Settings{}, fmt.Errorf("the schema has version %d, which a newer provider wrote; upgrade the provider", stored.Version)
	}
	if err != nil || stored.Version < 1 || stored.Records == nil || len(stored.Files) == 0 {
		return nil, Settings{}, errors.New("this is not a schema_json; pass data.inferred_schema.<name>.schema_json, or file() of what `infer --schema-json` printed")
	}
	sample := &evidence.Sample{Options: stored.Read, Files: stored.Files, Partial: stored.Partial, Records: &evidence.Node{}, Path: &evidence.Node{}}
	for i := range sample.Files {
		sample.Files[i].Name = schemaPosition.File
	}
	sample.NullsUncounted = sample.Type() == evidence.Avro
	err = stored.Records.restore(sample.Records)
	if stored.Path != nil {
		err = errors.Join(err, stored.Path.restore(sample.Path))
	}
	if stored.Keys != nil {
		sample.Keys = &evidence.Node{}
		err = errors.Join(err, stored.Keys.restore(sample.Keys))
	}
	return sample, stored.Settings, err
}

func (s *storedNode) restore(node *evidence.Node) error {
	for _, name := range s.Forms {
		form, known := evidence.FormNamed(name)
		if !known {
			return fmt.Errorf("the schema names the form %q, which this provider does not know; upgrade the provider", name)
		}
		node.MarkAt(form, schemaPosition)
	}
	size := func(n int) evidence.Maximum { return evidence.Maximum{N: max(n, 0), At: schemaPosition} }
	digits := func(d storedDigits) evidence.Digits {
		return evidence.Digits{Whole: size(d.Whole), Scale: size(d.Scale), Written: max(d.Written, d.Scale, 0)}
	}
	node.Length, node.IntegerDigits, node.Fraction = size(s.Length), size(s.IntegerDigits), size(s.Fraction)
	node.Point, node.Comma = digits(s.Point), digits(s.Comma)
	for _, pattern := range s.Spellings {
		node.Spell(pattern, schemaPosition)
	}
	for _, unit := range s.Units {
		node.AddUnit(unit, schemaPosition)
	}
	node.Clues = s.storedClues.restore()
	for _, field := range s.Fields {
		if field == nil {
			return errors.New("the schema has a field that is null; write it anew")
		}
		if err := field.restore(node.Field(evidence.Key{Name: field.Name, Nth: field.Nth})); err != nil {
			return err
		}
	}
	if s.Element != nil {
		return s.Element.restore(node.Elements())
	}
	return nil
}
