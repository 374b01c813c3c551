// Package format holds what the readers of the file types share.
//
// Each reader offers Scan, from bytes to evidence. Those whose files Snowflake cannot
// always read as they are also offer Rewrite, which writes the same records in a form it can.
package format

import (
	"fmt"
	"io"

	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format/spool"
)

// Options are the user's settings for reading files. They are defined beside the
// evidence, which records them.
type Options = evidence.ReadOptions

// Input is one file's content, after any decompression.
type Input struct {
	Name string
	// Stream reads from the start, once.
	Stream io.Reader
	// At gives random access to the same Size bytes. It is nil for a compressed file and
	// for a source that only streams.
	At   io.ReaderAt
	Size int64
	// Allowance is the most that a member of an archive may expand to in its turn, and 0 for any other file.
	Allowance int64
	// Local means that reads through At are cheap, as on a disk.
	Local bool
	// Again hands the same content to a function, from its start. It is nil if that cannot be done.
	Again func(read func(Input) error) error
}

// Localize makes reads through At cheap. Where they are not, it copies the stream into a spool, which the caller closes.
func (in *Input) Localize(copied *spool.Spool) error {
	if in.At != nil && in.Local {
		return nil
	}
	size, err := io.Copy(copied, in.Stream)
	in.At, in.Size = copied, size
	return err
}

// CheckType refuses a file of another type than its table's.
func (in Input) CheckType(fileType evidence.FileType, expected *evidence.Expected) error {
	if expected == nil || expected.Type == fileType.Loaded() {
		return nil
	}
	problem := fmt.Sprintf("the file is %s, but the table's files are %s", fileType, expected.Type)
	return finding.New(finding.OtherFileType, finding.Position{File: in.Name}, problem).
		Advise("narrow files to one type, or set type if this file's name misleads", finding.Files, finding.Type)
}

// BadSetting reports a setting that has no meaning. The problem follows its name.
func (in Input) BadSetting(setting finding.Setting, problem string) finding.Finding {
	return finding.New(finding.BadSetting, finding.Position{File: in.Name}, string(setting)+" "+problem).Advise("", setting)
}

// Fault is a malformed file's finding, where the file's name is not at hand. Place completes it.
func Fault(problem string, args ...any) finding.Finding { return Input{}.Errorf(0, problem, args...) }

// Place makes any error in the input's content a finding about it.
func (in Input) Place(err error) finding.Finding {
	fault, ok := finding.In(err)
	if !ok {
		return in.Errorf(0, "%v", err)
	}
	fault.At.File = in.Name
	return fault
}

// Errorf reports a fault on a line of the input, or in the whole of it when line is 0.
func (in Input) Errorf(line int64, problem string, args ...any) finding.Finding {
	return finding.New(finding.Malformed, finding.Position{File: in.Name, Line: line}, fmt.Sprintf(problem, args...))
}

// EmptyFile is the evidence of a file that holds nothing. It is of the table's type, whatever its name says.
func EmptyFile(name string, fileType evidence.FileType, opts Options) *evidence.File {
	if opts.Expected != nil {
		fileType = opts.Expected.Type
	}
	return &evidence.File{Name: name, Dialect: evidence.Dialect{Type: fileType.Loaded()}, Records: &evidence.Node{}}
}
