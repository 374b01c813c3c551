package resolve

import (
	"cmp"
	"slices"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
)

// fields is the evidence of one file or of a sample, with a CSV header spelled as the contract spells it.
type fields struct {
	records, keys *evidence.Node
	// path has the fields of the files' paths, and pathFields their values if it is one file.
	path       *evidence.Node
	pathFields []evidence.PathField
	fileType   evidence.FileType
	isLog      bool
	hasRows    bool
	// nullsUncounted is as in evidence.File.
	nullsUncounted bool
	// presence tells a sample's files apart.
	presence  evidence.Presence
	isOneFile bool
	// haveColumns means that areColumnsOf is already known to hold.
	haveColumns bool
}

func fieldsOf(sample *evidence.Sample) fields {
	return fields{
		records: sample.Records, keys: sample.Keys, path: sample.Path, fileType: sample.Type(), hasRows: sample.HasRows(), presence: sample.Presence,
		isLog: len(sample.Files) > 0 && sample.Files[0].Dialect.Log == evidence.SpacedLog, nullsUncounted: sample.NullsUncounted,
	}
}

// find returns the evidence of a field, whether the records have it or the paths, or nil.
func (f fields) find(source contract.Path) *evidence.Node {
	inRecords, inPath := source.Find(f.records), source.Find(f.path)
	if inRecords == nil || inPath == nil {
		return cmp.Or(inRecords, inPath)
	}
	both := &evidence.Node{}
	both.Merge(inRecords, 0)
	both.Merge(inPath, 0)
	both.Forms &^= evidence.Lacking // each has what the other lacks
	return both
}

// present returns those of the column's sources that the files have.
func (f fields) present(column contract.Column) []contract.Path {
	return slices.DeleteFunc(column.Sources(), func(source contract.Path) bool { return f.find(source) == nil })
}

// together reports whether one file is known to have both of two fields that are present.
func (f fields) together(a, b contract.Path) bool {
	return f.isOneFile || a[0] != b[0] && f.presence.Together(a[0].Key, b[0].Key)
}

// evidenceFor returns the evidence of a column's values, or nil if the files have none.
func (f fields) evidenceFor(column contract.Column) *evidence.Node {
	switch column.Role {
	case contract.FromKey:
		return f.keys
	case contract.FromValue:
		return f.records
	default:
	}
	switch sources := f.present(column); len(sources) {
	case 0:
		return nil
	case 1:
		return f.withNullsAlong(sources[0])
	default:
		return f.underAllNames(sources)
	}
}

func (f fields) underAllNames(sources []contract.Path) *evidence.Node {
	all := &evidence.Node{}
	keys := make([]evidence.Key, len(sources))
	for i, source := range sources {
		all.Merge(f.find(source), 0)
		keys[i] = source[0].Key
	}
	if f.presence.Cover(keys) {
		all.Forms &^= evidence.Lacking
	}
	return all
}

// withNullsAlong returns the evidence at a path, marked Absent if a step on the way can be missing.
func (f fields) withNullsAlong(source contract.Path) *evidence.Node {
	const mayBeMissing = evidence.Null | evidence.Absent | evidence.Lacking | evidence.Array | evidence.Map
	node := f.find(source)
	for end := 1; end < len(source) && !node.Forms.Has(evidence.Null|evidence.Absent); end++ {
		if parent := f.find(source[:end]); parent.Forms.Has(mayBeMissing) {
			marked := &evidence.Node{}
			marked.Merge(node, 0)
			marked.MarkAt(evidence.Absent, parent.First(mayBeMissing))
			return marked
		}
	}
	return node
}

// heldFields returns the top-level fields that the columns hold whole, or that were dropped.
func heldFields(columns []contract.Column, dropped []contract.Path) map[evidence.Key]bool {
	held := make(map[evidence.Key]bool, len(columns))
	hold := func(sources []contract.Path) {
		for _, source := range sources {
			if len(source) == 1 {
				held[source[0].Key] = true
			}
		}
	}
	for _, column := range columns {
		hold(column.Sources())
	}
	hold(dropped)
	return held
}

// unheld returns the top-level fields that are neither held nor left out: those that could
// name a column, and those whose keys are data.
func (f fields) unheld(held map[evidence.Key]bool, excluded exclusions) (named, data []*evidence.Node) {
	for _, field := range f.records.Fields {
		if !held[field.Key] && !f.isFiller(field) && !f.leavesOut(excluded, field.Key) {
			named = append(named, field)
		}
	}
	if len(named) == 0 || f.fileType != evidence.JSON {
		return named, nil
	}
	if rest := (evidence.Node{Count: f.records.Count, Fields: named}); rest.KeysHardlyRepeat() {
		return nil, named
	}
	isData := f.records.DataKeys()
	data = slices.DeleteFunc(slices.Clone(named), func(field *evidence.Node) bool { return !isData[field.Key] })
	return slices.DeleteFunc(named, func(field *evidence.Node) bool { return isData[field.Key] }), data
}

// unheldInPath returns the fields of the paths that are neither held nor left out.
func (f fields) unheldInPath(held map[evidence.Key]bool, excluded exclusions) []*evidence.Node {
	return slices.DeleteFunc(slices.Clone(f.path.Fields), func(field *evidence.Node) bool {
		return held[field.Key] || f.leavesOut(excluded, field.Key)
	})
}

// isFiller reports whether a field is an unnamed column without values, as a trailing separator makes.
// A log has none: it writes its nulls out.
func (f fields) isFiller(field *evidence.Node) bool {
	return !f.isLog && field.Key.Unnamed() && !field.Forms.Has(evidence.Values|evidence.NullToken)
}
