package resolve

import (
	"cmp"
	"reflect"
	"slices"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

// adoptSettings records how the sample was read, and what the user says of all columns.
func (r *resolver) adoptSettings() {
	c, read := &r.Contract, r.Sample.Options.Stored()
	reread := !reflect.DeepEqual(read, c.Read.Stored())
	if read.RecordsPath != c.Read.RecordsPath {
		c.Dialect.RecordsPath = read.RecordsPath
	}
	c.Read, c.Naming, c.Conventions, c.Exclude = read, r.Settings.Naming, r.Settings.Conventions, r.Settings.Exclude
	if len(r.Sample.Files) > 0 && (r.Complete || !c.Exists()) {
		r.chooseDialect(reread)
	}
}

// chooseDialect keeps the file format while any file is still written that way, and
// otherwise follows the newest file.
func (r *resolver) chooseDialect(reread bool) {
	c, files := &r.Contract, r.Sample.Files
	i := slices.IndexFunc(files, func(file evidence.FileSummary) bool { return sameFormat(file.Dialect, c.Dialect) })
	if i >= 0 && !reread {
		r.noteFooters()
		return
	}
	if i < 0 {
		i = len(files) - 1
	}
	c.Dialect, c.Header = forFormat(files[i].Dialect), files[i].Header
	for _, file := range files {
		c.Dialect.Rewrite = cmp.Or(c.Dialect.Rewrite, file.Dialect.Rewrite)
		c.Dialect.PaddedHeader = c.Dialect.PaddedHeader || file.Dialect.PaddedHeader
	}
}

// noteFooters keeps pipes, which would load a footer as data, from a table whose files have come to have one.
func (r *resolver) noteFooters() {
	for _, file := range r.Sample.Files {
		if file.Dialect.FooterLine > 0 {
			r.Contract.Dialect.Rewrite = cmp.Or(r.Contract.Dialect.Rewrite, file.Dialect.Rewrite)
		}
	}
}

// forFormat leaves out a compression that Snowflake detects by itself, and what only a rewrite needs to know.
func forFormat(dialect evidence.Dialect) evidence.Dialect {
	dialect.RowNames, dialect.RowWidth, dialect.SheetWidth = false, 0, 0
	dialect.FooterAt, dialect.FooterLine, dialect.LogFields = 0, 0, ""
	if dialect.Compression != evidence.Brotli && dialect.Compression != evidence.RawDeflate {
		dialect.Compression = ""
	}
	return dialect
}

func sameFormat(a, b evidence.Dialect) bool {
	a.Rewrite, a.PaddedHeader = b.Rewrite, b.PaddedHeader
	return forFormat(a) == forFormat(b)
}

// decideFolders keeps key=value folders out of a table that was made without them: one that
// is adopted, and has a column for none.
func (r *resolver) decideFolders() {
	read, path := r.Contract.Read, r.fields.path
	isAdopted := r.Live != nil && !r.Prior.Exists()
	if !isAdopted || len(path.Fields) == 0 || read.PartitionColumns != nil || read.PathPattern != "" {
		return
	}
	live := r.liveByBareName()
	if !slices.ContainsFunc(path.Fields, func(field *evidence.Node) bool { return live[contract.Bare(field.Key.Name)] != nil }) {
		r.Contract.IgnoresFolders, r.fields.path = true, &evidence.Node{}
	}
}
