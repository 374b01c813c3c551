package sqlgen

import "terraform-provider-inferred/internal/evidence"

// A labelled CSV row has two more fields in front: its file's name, and its number there.
// A labelled JSON record is the third element of an array that starts with the same two.
const labelCount = 2

// field returns a CSV row's field at a position from 1. Any other record is its own first field.
func (l Layout) field(n int) string {
	switch {
	case !l.Labelled:
		return position(n)
	case l.Dialect.Type == evidence.CSV:
		return position(labelCount + n)
	default:
		return "$1[2]"
	}
}

func (l Layout) labelledFile() string {
	if l.Dialect.Type == evidence.CSV {
		return "$1"
	}
	return "$1[0]::VARCHAR"
}

func (l Layout) labelledNumber() string {
	if l.Dialect.Type == evidence.CSV {
		return "$2::NUMBER"
	}
	return "$1[1]::NUMBER"
}
