package evidence

import "terraform-provider-inferred/internal/startup"

// PathField is a value that a file's path gives to all its rows, as a folder region=north does.
type PathField struct {
	Key    Key
	Text   string
	IsNull bool
}

// HiveNull is the value of a partition folder that stands for null.
const HiveNull = "__HIVE_DEFAULT_PARTITION__"

var calendarPart = startup.Regexp(`(?i)(^|_)(month|mon|mm|m|week|day|dd|d|hour|hr|hh|h|minute|min)$`)

// IsCalendarPart reports whether a folder's value is padded only so that folders sort: month=01 is a number, and store=01 a code.
func (k Key) IsCalendarPart() bool { return calendarPart().MatchString(k.Name) }

var noPathFields = &Node{}

// PathEvidence returns the evidence of the file's PathFields, as the fields of one node, which callers must not change.
func (f *File) PathEvidence() *Node {
	if len(f.PathFields) == 0 {
		return noPathFields
	}
	path := &Node{}
	for _, field := range f.PathFields {
		node := path.Field(field.Key)
		if field.IsNull {
			node.Observe(Null, 0)
			continue
		}
		node.Cell([]byte(field.Text), 0)
		node.settleMark(LikelyPoint)
	}
	return path
}
