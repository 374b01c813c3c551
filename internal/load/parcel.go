package load

import (
	"bytes"
	"context"
	"errors"
	"io"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/snowflake"
	"terraform-provider-inferred/internal/sqlgen"
)

// parcel is the files that make one staged file. PUT and COPY each have a cost for every
// file, which is most of what a small one costs, so a load of many joins them.
type parcel []*delivery

const (
	// A load joins files if it has joinFrom, and then those of at most maxJoinedBytes.
	joinFrom       = 500
	maxJoinedBytes = 1 << 20
	// A load of small files still makes several parcels, which PUT and COPY take in parallel.
	maxParcelBytes = 32 << 20
	maxParcelFiles = 2500
)

// errParcelRefused asks for another attempt with every file apart, for which COPY says which is at fault.
var errParcelRefused = errors.New("COPY did not take all the rows of files that were joined")

// joinsFiles reports whether the files are many, and nothing needs to tell them apart in the stage.
func (j *job) joinsFiles() bool {
	rowsNameFiles := j.Ref.HasRole(contract.FileName) || j.Ref.HasRole(contract.RowNumber) || j.Ref.HasPathColumns()
	return len(j.deliveries) >= joinFrom && !rowsNameFiles && !j.KeepStagedFiles && !j.filesApart
}

// offerToJoin has a small file rewritten, which makes it whole lines below a header of one line.
func (d *delivery) offerToJoin() {
	isText := d.form.dialect.Type == evidence.CSV || d.form.dialect.Type == evidence.JSON
	if isText && d.inPlace == "" && max(d.Size, d.Length) <= maxJoinedBytes {
		d.joinable = true
		d.form.rewrite("it is joined with other small files")
	}
}

// parcelsOf keeps the files in order. So that a merge can tell which row came last, it
// joins only files that have no other between them.
func (j *job) parcelsOf(b *batch) []parcel {
	var parcels []parcel
	var size int64
	for _, d := range b.files {
		last := len(parcels) - 1
		hasRoom := last >= 0 && size+d.Length <= maxParcelBytes && len(parcels[last]) < maxParcelFiles
		if hasRoom && j.mayFollow(parcels[last], d) {
			parcels[last], size = append(parcels[last], d), size+d.Length
		} else {
			parcels, size = append(parcels, parcel{d}), d.Length
		}
	}
	return parcels
}

func (j *job) mayFollow(p parcel, d *delivery) bool {
	before := p[len(p)-1]
	return before.joinable && d.joinable && (j.Mode != Merge || before.index+1 == d.index)
}

func (p parcel) size() (sum int64) {
	for _, d := range p {
		sum += d.Size
	}
	return sum
}

// upload names the parcel after its first file.
func (p parcel) upload() sqlgen.Upload {
	return sqlgen.Upload{Name: p[0].Name, Digest: p[0].Hash[:stagedDigits]}
}

// writeTo writes the files one after another, with only the first one's header.
func (p parcel) writeTo(ctx context.Context, w io.Writer) error {
	if err := p[0].writeTo(ctx, w); err != nil {
		return err
	}
	var text bytes.Buffer
	for _, d := range p[1:] {
		text.Reset()
		if err := d.writeTo(ctx, &text); err != nil {
			return err
		}
		rows := text.Bytes()
		if d.form.dialect.Header {
			_, rows, _ = bytes.Cut(rows, []byte("\n"))
		}
		if _, err := w.Write(rows); err != nil {
			return err
		}
	}
	return nil
}

// settleParcel takes COPY's word on joined files only if it has loaded every row.
func (j *job) settleParcel(p parcel, copied snowflake.Copied) error {
	if len(p) == 1 {
		return j.settle(p[0], copied)
	}
	var rows int64
	for _, d := range p {
		rows += d.rows
	}
	if !copied.Committed() || copied.Parsed != rows || copied.RowsLoaded != rows {
		return errParcelRefused
	}
	return nil
}
