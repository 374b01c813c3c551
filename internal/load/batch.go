package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/resolve"
	"terraform-provider-inferred/internal/sqlgen"
)

// batch is the files of one COPY. They share a layout, and are all in place or all uploaded.
type batch struct {
	// layout lacks its Header and Bindings, which header and columns stand for.
	layout  sqlgen.Layout
	header  []int32
	columns []boundColumn
	inPlace bool
	files   []*delivery
}

// addToBatch makes as few batches as it safely can, in the order of the files.
func (j *job) addToBatch(d *delivery, r reading) {
	own := &batch{inPlace: d.inPlace != "", files: []*delivery{d}}
	own.header, own.columns = j.parts.packHeader(r.conversion.Header), j.parts.packBindings(r.conversion.Bindings)
	own.layout = sqlgen.Layout{
		Dialect:  d.stagedDialect(),
		NullIf:   j.Ref.Read.NullIf,
		Keyed:    r.scan.Keys != nil,
		Labelled: d.joinable,
		Strict:   own.inPlace, // its bad rows are still in it, and it may change after the check
	}
	if len(r.scan.PathFields) > 0 {
		own.layout.Files = []sqlgen.FilePath{{Name: d.fileName(), Fields: r.scan.PathFields}}
	}
	for _, b := range j.batches {
		if b.admit(own, &j.parts) {
			return
		}
	}
	j.batches = append(j.batches, own)
}

// admit adds another batch's files if one layout can read both.
func (b *batch) admit(other *batch, parts *layoutParts) bool {
	ours, theirs := &b.layout, &other.layout
	mayNameFiles := b.inPlace || len(ours.Files) > 0
	if ours.Labelled != theirs.Labelled {
		return false
	}
	if b.inPlace != other.inPlace || mayNameFiles && len(b.files) >= sqlgen.MaxCopyFiles {
		return false
	}
	if !slices.Equal(b.header, other.header) || ours.Dialect != theirs.Dialect || ours.Keyed != theirs.Keyed {
		return false
	}
	changed := map[int]resolve.Binding{}
	for i := range b.columns {
		if b.columns[i] == other.columns[i] {
			continue
		}
		var shared bool
		changed[i], shared = share(parts.binding(i, b.columns[i]), parts.binding(i, other.columns[i]), ours.Dialect.Type)
		if !shared {
			return false
		}
	}
	for i, binding := range changed {
		b.columns[i] = parts.packBinding(i, &binding)
	}
	b.files = append(b.files, other.files...)
	b.layout.Files = append(b.layout.Files, theirs.Files...)
	return true
}

// share returns a binding that reads the values of both a and b as they would be read alone.
// Without it, a stray NA or an empty column would cost a file a COPY of its own.
func share(a, b resolve.Binding, fileType evidence.FileType) (resolve.Binding, bool) {
	if !a.HasValues {
		a, b = b, a
	}
	if a.Position != b.Position || !haveOneSource(&a, &b) {
		return a, false
	}
	x, y := a.Reading, b.Reading
	if !b.HasValues {
		y = x
		y.NullTokens, y.Trim = b.Reading.NullTokens || x.NullTokens, b.Reading.Trim || x.Trim
		y.Tabs = b.Reading.Tabs || x.Tabs
	}
	x.DecimalMark, y.DecimalMark = cmp.Or(x.DecimalMark, y.DecimalMark), cmp.Or(y.DecimalMark, x.DecimalMark)
	// Cleaning takes a value through text, which could cost a typed number digits.
	isNumber := a.Type.Family == catalog.Number || a.Type.Family == catalog.Float
	if fileType == evidence.CSV || a.FromPath != nil || !isNumber {
		x.NullTokens, x.Trim = x.NullTokens || y.NullTokens, x.Trim || y.Trim
		x.Grouped, x.Exponents = x.Grouped || y.Grouped, x.Exponents || y.Exponents
		y.NullTokens, y.Trim, y.Grouped, y.Exponents = x.NullTokens, x.Trim, x.Grouped, x.Exponents
	}
	a.Reading = x
	return a, x.Equal(y)
}

// copyOf returns a batch's statement.
func (j *job) copyOf(b *batch) sqlgen.Copy {
	statement := sqlgen.Copy{Table: j.Ref.Table, Stage: *j.Ref.Stage, Layout: b.layout, OnError: string(j.OnError)}
	statement.Layout.Header, statement.Layout.Bindings = j.parts.header(b.header), j.parts.bindings(b.columns)
	// Only CSV in place still has bad rows for Snowflake to skip.
	if j.OnError != contract.Abort && (!b.inPlace || b.layout.Dialect.Type != evidence.CSV) {
		statement.OnError = string(contract.SkipFile)
	}
	if j.Mode == Merge {
		statement.Table = j.merge().Incoming()
		statement.Layout.Bindings = append(statement.Layout.Bindings, incomingBindings...)
	}
	if !b.inPlace {
		statement.Uploads = j.uploadsOf(b)
		return statement
	}
	for _, d := range b.files {
		statement.Paths = append(statement.Paths, d.inPlace)
	}
	return statement
}

// uploadsOf names a batch's folder after all that decides its bytes. So a plan can show it,
// and what an interrupted apply left there is just what the next would upload.
func (j *job) uploadsOf(b *batch) *sqlgen.Uploads {
	var uploads []sqlgen.Upload
	inputs := []string{j.terms.Rules}
	for _, p := range b.parcels() {
		uploads, inputs = append(uploads, p.upload()), append(inputs, strconv.Itoa(len(p)))
	}
	for _, d := range b.files {
		inputs = append(inputs, d.Name, d.Hash, fmt.Sprint(d.form.dialect, slices.Sorted(maps.Keys(d.form.dropped))))
	}
	suffix := ""
	if b.layout.Dialect.Compression == evidence.Gzip {
		suffix = ".gz"
	}
	return sqlgen.NewUploads(j.ownFolder()+digest(comparedDigits, inputs...)+"/", uploads, suffix)
}
