package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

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

// joinsFiles reports whether the files are many, and need not be told apart in the stage.
func (j *job) joinsFiles() bool {
	return len(j.deliveries) >= joinFrom && !j.KeepStagedFiles && !j.filesApart
}

// offerToJoin has a small file rewritten, which makes its rows easy to tell apart.
func (d *delivery) offerToJoin() {
	isText := d.form.dialect.Type == evidence.CSV || d.form.dialect.Type == evidence.JSON
	isSmall := max(d.Size, d.Length) <= maxJoinedBytes
	if isText && isSmall && d.inPlace == "" && utf8.ValidString(d.Name) {
		d.joinable = true
		d.form.rewrite("it is joined with other small files")
	}
}

func (b *batch) parcels() []parcel {
	var parcels []parcel
	var size int64
	for _, d := range b.files {
		last := len(parcels) - 1
		hasRoom := last >= 0 && size+d.Length <= maxParcelBytes && len(parcels[last]) < maxParcelFiles
		if b.layout.Labelled && hasRoom {
			parcels[last], size = append(parcels[last], d), size+d.Length
		} else {
			parcels, size = append(parcels, parcel{d}), d.Length
		}
	}
	return parcels
}

func (p parcel) size() (sum int64) {
	for _, d := range p {
		sum += d.Size
	}
	return sum
}

// joinedDigest stands for the content of joined files in a staged name, which load history keeps.
var joinedDigest = strings.Repeat("0", stagedDigits)

func (p parcel) upload() sqlgen.Upload {
	if p[0].joinable {
		return sqlgen.Upload{Name: "joined", Digest: joinedDigest}
	}
	return sqlgen.Upload{Name: p[0].Name, Digest: p[0].Hash[:stagedDigits]}
}

// writeTo writes joined files one after another, with only the first one's header.
func (p parcel) writeTo(ctx context.Context, w io.Writer) error {
	if !p[0].joinable {
		return p[0].writeTo(ctx, w)
	}
	var text bytes.Buffer
	var labelled []byte
	lines := bufio.NewReader(&text)
	for i, d := range p {
		if err := d.writeTo(ctx, &text); err != nil {
			return err
		}
		lines.Reset(&text)
		label, firstRow := d.labeller(), 0
		if d.form.dialect.Header {
			firstRow = 1
		}
		err := d.eachRowIn(lines, func(r row) (err error) {
			if r.index >= firstRow || i == 0 {
				labelled = label(labelled[:0], r.index-firstRow+1, r.text)
				_, err = w.Write(labelled)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// labeller returns a function that appends a row as sqlgen.Layout reads it where it is Labelled.
func (d *delivery) labeller() func(out []byte, number int, row []byte) []byte {
	if d.form.dialect.Type == evidence.CSV {
		name := strings.ReplaceAll(d.Name, `"`, `""`)
		return func(out []byte, number int, row []byte) []byte {
			return fmt.Appendf(out, `"%s",%d,%s`, name, number, row)
		}
	}
	name, _ := json.Marshal(d.Name) // which takes any string
	return func(out []byte, number int, row []byte) []byte {
		return fmt.Appendf(out, "[%s,%d,%s]\n", name, number, bytes.TrimSpace(row))
	}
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
