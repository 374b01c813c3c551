package evidence

import (
	"cmp"
	"fmt"
	"slices"

	"terraform-provider-inferred/internal/finding"
)

// FileSummary is what a sample keeps of each file.
type FileSummary struct {
	Name    string  `json:"-"`
	Dialect Dialect `json:"dialect"`
	Header  []Key   `json:"header,omitempty"` // CSV only
}

// Sample is the evidence from a set of files of one type. Add the files in order of path, then Close it.
type Sample struct {
	Options ReadOptions
	Files   []FileSummary
	Records *Node
	Keys    *Node // nil unless the files are objects keyed by id
	Path    *Node // its fields are those of the files' paths
	Rows    int64
	// NullsUncounted means that it is so of some file.
	NullsUncounted bool
	// Partial means that some files or records were not read.
	Partial  bool
	Warnings finding.List
	// Presence is nil where it is not known which file has which field.
	Presence Presence

	// names are the table's fields and then the sample's own, as a CSV header is respelled to them.
	names    *Names
	isLater  bool // the table has fields already
	lastKeys []Key
	layouts  int
	warned   map[string]*repeatedWarning
	// hint is the first file's Hint, which stands only while each file is one object.
	hint *finding.Finding
}

// repeatedWarning keeps a folder of like files from repeating one warning for each.
type repeatedWarning struct {
	index, others int
}

// NewSample returns an empty sample for a table that knows these top-level fields.
func NewSample(options ReadOptions, known []Key) *Sample {
	return &Sample{
		Options: options, Records: &Node{}, Path: &Node{}, Presence: Presence{},
		names: NewNames(known), isLater: len(known) > 0, warned: map[string]*repeatedWarning{},
	}
}

// Add merges a finished file into the sample. It neither keeps nor changes the file.
func (s *Sample) Add(file *File) error {
	into := shift{file: file.Name}
	records, summary := file.Records, FileSummary{Name: file.Name, Dialect: file.Dialect}
	if file.Dialect.Type == CSV {
		summary.Header = s.sharedHeader(records)
		records = s.underKnownNames(file)
	}
	path := file.PathEvidence()
	if file.Rows > 0 && s.Rows > 0 {
		s.Path.markMissing(path, Lacking, file.Name, s.Files[0].Name)
		s.Records.markMissing(records, Lacking, file.Name, s.Files[0].Name)
	}
	s.Records.merge(records, into)
	s.Path.merge(path, into)
	s.notePresence(records)
	if len(s.Records.Fields) > MaxColumns {
		return finding.New(finding.Malformed, finding.Position{File: file.Name}, fmt.Sprintf("with this file there are more than %d columns, which is the limit", MaxColumns)).
			Advise(`if the top-level keys are ids, set records_path = "*"`, finding.RecordsPath)
	}
	if file.Keys != nil {
		s.Keys = cmp.Or(s.Keys, &Node{})
		s.Keys.merge(file.Keys, into)
	}
	s.Files = append(s.Files, summary)
	s.Rows += file.Rows
	s.NullsUncounted = s.NullsUncounted || file.NullsUncounted
	s.Partial = s.Partial || file.Partial
	if s.hint == nil && file.Hint != nil {
		s.hint = new(*file.Hint)
		s.hint.At.File = file.Name
	}
	for _, warning := range file.Warnings {
		s.warn(file.Name, warning)
	}
	return nil
}

// sharedHeader reuses the previous file's header when it is equal, so that memory does not grow with the files.
func (s *Sample) sharedHeader(records *Node) []Key {
	if last := len(s.Files) - 1; last >= 0 && records.HasKeys(s.Files[last].Header) {
		return s.Files[last].Header
	}
	header := records.FieldKeys()
	for i, key := range header {
		if known := s.Records.Lookup(key); known != nil {
			header[i] = known.Key // lets go of this file's copy of the name
		}
	}
	return header
}

// ForgetInnerHeader may follow each Add. Of a run of files in one dialect it leaves only the first and
// the last their headers, which are all that a contract may take.
func (s *Sample) ForgetInnerHeader() {
	if len(s.Files) < 3 {
		return
	}
	run := s.Files[len(s.Files)-3:]
	if run[0].Dialect == run[1].Dialect && run[1].Dialect == run[2].Dialect {
		run[1].Header = nil
	}
}

// underKnownNames returns a CSV file's records with its header respelled.
func (s *Sample) underKnownNames(file *File) *Node {
	records := s.names.Respell(file.Records)
	for i, field := range records.Fields {
		if written := file.Records.Fields[i].Key; written != field.Key {
			problem := fmt.Sprintf("header %q is read as %q, which differs only in letter case, spaces or punctuation", written, field.Key)
			s.warn(file.Name, finding.Finding{Code: finding.Guessed, Problem: problem})
		}
	}
	return records
}

// notePresence gives a file a number, which a run of files with the same fields shares.
func (s *Sample) notePresence(records *Node) {
	if records.HasKeys(s.lastKeys) {
		return
	}
	s.lastKeys = records.FieldKeys()
	for _, key := range s.lastKeys {
		if isNew := s.Presence.note(key, s.layouts); isNew {
			s.Records.Field(key) // a header without rows still names columns
			s.names.add(key)
		}
	}
	s.layouts++
}

// markMissing marks the fields that only one of n and other has, before the two merge.
func (n *Node) markMissing(other *Node, mark Forms, otherFile, ownFile string) {
	if n.Forms.Has(Map) || other.Forms.Has(Map) {
		return
	}
	shared := 0
	for i, field := range n.Fields {
		counterpart := other.lookupAt(i, field.Key)
		if counterpart == nil {
			field.MarkAt(mark, finding.Position{File: otherFile})
			continue
		}
		shared++
		if len(field.Fields)+len(counterpart.Fields) > 0 {
			field.markMissing(counterpart, Absent, otherFile, ownFile)
		}
	}
	if shared == len(other.Fields) {
		return
	}
	for i, field := range other.Fields {
		if n.lookupAt(i, field.Key) == nil {
			n.AddField(field.Key).MarkAt(mark, finding.Position{File: ownFile})
		}
	}
}

func (s *Sample) warn(file string, warning finding.Finding) {
	if earlier := s.warned[warning.Problem]; earlier != nil {
		earlier.others++
		return
	}
	s.warned[warning.Problem] = &repeatedWarning{index: len(s.Warnings)}
	warning.At.File = file
	s.Warnings = append(s.Warnings, warning)
}

// Close decides which objects are maps, which takes all the evidence.
func (s *Sample) Close() {
	if !s.isLater && s.Type() == JSON && s.Records.recordsAreMaps() {
		s.Records.Collapse()
	}
	s.Records.collapseMapsWithin()
	for _, warning := range s.warned {
		if warning.others > 0 {
			s.Warnings[warning.index].Problem += fmt.Sprintf(" (also in %d more of the files)", warning.others)
		}
	}
	if s.hint != nil && s.Rows <= int64(len(s.Files)) {
		s.Warnings = append(s.Warnings, *s.hint)
	}
	s.warned, s.hint = nil, nil
}

// Type is the type of the sample's files, and is empty if it has none.
func (s *Sample) Type() FileType {
	if len(s.Files) == 0 {
		return ""
	}
	return s.Files[0].Dialect.Type
}

// HasRows reports whether the sample has records. One from schema_json has no counts, so its evidence tells.
func (s *Sample) HasRows() bool {
	return s.Rows > 0 || slices.ContainsFunc(s.Records.Fields, func(field *Node) bool { return field.Forms != 0 })
}
