package warehouse

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/diff"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/format/declared"
)

// column is a row of INFER_SCHEMA's answer.
type column struct {
	name      string
	of        catalog.Type
	nullable  bool
	zoneAdded bool   // see evidence.ZoneAdded
	files     string // their names, with ", " around each
}

// gatherDeclared reads Parquet or ORC files. INFER_SCHEMA calls every nested
// column a VARIANT, so those are learnt from their values.
func (s *scan) gatherDeclared(ctx context.Context, files []*file) error {
	columns, err := s.declaredColumns(ctx, files)
	if err != nil {
		return err
	}
	var nested []string
	for _, c := range columns {
		if c.of.Family.IsNested() {
			nested = append(nested, c.name)
		}
	}
	if len(nested) > 0 {
		if err := s.gatherPaths(ctx, files, nested, nil); err != nil {
			return err
		}
	}
	if err := s.countRows(ctx, files); err != nil {
		return err
	}
	for _, f := range files {
		f.Partial = len(nested) > 0 && f.Records.Count < f.Rows
		f.addDeclared(columns, s.root())
	}
	return nil
}

// gatherAvro takes the schema from each head, because INFER_SCHEMA ignores its logical types.
func (s *scan) gatherAvro(ctx context.Context, files []*file) error {
	for _, f := range files {
		f.Records, f.Warnings, f.NullsUncounted = f.head.Records, f.head.Warnings, f.head.NullsUncounted
	}
	return s.countRows(ctx, files)
}

func (s *scan) countRows(ctx context.Context, files []*file) error {
	survey, err := s.survey(ctx, files, diff.FormatFor(files[0].Dialect, nil))
	if err != nil {
		return err
	}
	rows, err := s.query(ctx, files, survey.Counts())
	if err != nil {
		return err
	}
	counts := s.byFile(rows)
	for _, f := range files {
		for _, row := range counts[f.path] {
			f.Rows += row.Int("n")
		}
	}
	return nil
}

// declaredColumns asks about Parquet without the vectorized scanner, which gives INT96
// timestamps a zone that they lack. Loads do use it, so a second answer finds those columns.
func (s *scan) declaredColumns(ctx context.Context, files []*file) ([]column, error) {
	asLoaded, plain := diff.FormatFor(files[0].Dialect, nil), diff.FormatFor(files[0].Dialect, nil)
	if files[0].Dialect.Type != evidence.Parquet {
		return s.inferSchema(ctx, files, asLoaded)
	}
	plain.Options["USE_VECTORIZED_SCANNER"] = catalog.FormatOption{Text: "FALSE"}
	columns, err := s.inferSchema(ctx, files, plain)
	if err != nil || !slices.ContainsFunc(columns, column.lacksZone) {
		return columns, err
	}
	loaded, err := s.inferSchema(ctx, files, asLoaded)
	for i, c := range columns {
		gainsZone := func(other column) bool { return other.name == c.name && !other.lacksZone() }
		columns[i].zoneAdded = c.lacksZone() && slices.ContainsFunc(loaded, gainsZone)
	}
	return columns, err
}

func (c column) lacksZone() bool { return c.of.Family == catalog.TimestampNTZ }

func (s *scan) inferSchema(ctx context.Context, files []*file, fileFormat catalog.FileFormat) ([]column, error) {
	survey, err := s.survey(ctx, files, fileFormat)
	if err != nil {
		return nil, err
	}
	rows, err := s.query(ctx, files, survey.DeclaredColumns())
	if err != nil {
		return nil, err
	}
	columns := make([]column, len(rows))
	for i, row := range rows {
		c := column{name: row.Text("column_name"), nullable: row.Bool("nullable"), files: ", " + row.Text("filenames") + ", "}
		if c.of, err = catalog.ParseType(row.Text("type")); err != nil {
			return nil, fmt.Errorf("%s: column %q: %w", files[0].Name, c.name, err)
		}
		columns[i] = c
	}
	return columns, nil
}

// addDeclared puts the file's columns around the nested ones that its Records hold.
func (f *file) addDeclared(columns []column, root string) {
	nested := f.Records
	f.Records = &evidence.Node{}
	f.Records.Mark(evidence.Object, 0)
	for _, c := range columns {
		if !strings.Contains(c.files, ", "+f.path+", ") && !strings.Contains(c.files, ", "+root+f.path+", ") {
			continue
		}
		node := f.Records.Field(evidence.Key{Name: c.name})
		if values := nested.Lookup(node.Key); values != nil && values.Forms.Has(evidence.Values) {
			node.Merge(values, 0)
		} else {
			declare(node, c.of)
		}
		if c.zoneAdded {
			node.Mark(evidence.ZoneAdded, 0)
		}
		if c.nullable {
			node.Mark(evidence.Null, 0)
			f.NullsUncounted = true
		}
	}
	if len(f.Records.Fields) == 0 {
		f.fail(0, "Snowflake finds no columns in it", fmt.Sprintf("check that it is a whole %s file", f.Dialect.Type))
	}
}

// observeDeclared trusts a nested value's type, whatever its text looks like. Only numbers are measured.
func (s shape) observeDeclared(seen *evidence.Node) {
	if t, err := catalog.ParseType(s.kind); err == nil && declaredForms[t.Family] != 0 {
		declare(seen, t)
	} else {
		s.observeJSON(seen)
	}
}

var declaredForms = map[catalog.Family]evidence.Forms{
	catalog.Float:        evidence.DeclaredFloat,
	catalog.Varchar:      evidence.DeclaredText,
	catalog.Binary:       evidence.Binary,
	catalog.Boolean:      evidence.Boolean,
	catalog.Date:         evidence.Date | evidence.ISO,
	catalog.Time:         evidence.Time | evidence.ISO,
	catalog.TimestampNTZ: evidence.Timestamp | evidence.ISO,
	catalog.TimestampLTZ: evidence.ZonedTimestamp | evidence.ISO,
	catalog.TimestampTZ:  evidence.ZonedTimestamp | evidence.ISO,
	catalog.Object:       evidence.Object,
	catalog.Array:        evidence.Array,
}

func declare(node *evidence.Node, t catalog.Type) {
	switch forms, known := declaredForms[t.Family]; {
	case known:
		node.Mark(forms, 0)
		node.Fraction.Raise(t.Scale, 0)
	case t.Family != catalog.Number:
		node.Mark(evidence.DeclaredAny, 0)
	case t.Scale == 0:
		node.Mark(evidence.Integer|evidence.LostInFloat, 0)
		node.IntegerDigits.Raise(t.Precision, 0)
	default:
		declared.Decimal(node, t.Precision, t.Scale)
	}
}
