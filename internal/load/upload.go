package load

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/sqlgen"
)

// uploadFolder holds every upload, and is never loaded in place.
const uploadFolder = "inferred_load/"

// ownFolder holds this load's uploads, so that it can remove them without touching another's.
func (r Request) ownFolder() string {
	if r.KeepStagedFiles {
		return uploadFolder + "kept/"
	}
	return uploadFolder + digest(versionDigits, append([]string{r.Ref.Table.String()}, r.Files...)...) + "/"
}

// form is how a file is read on its way to the stage.
type form struct {
	dialect evidence.Dialect
	options format.Options
	// noOuterArray spares the file STRIP_OUTER_ARRAY, which Snowflake documents only for one that has it.
	noOuterArray bool
	// dropped has the rows that are left out, by their index in the rewritten file.
	dropped map[int]bool
}

func (f *form) rewrite(reason string) { f.dialect.Rewrite = cmp.Or(f.dialect.Rewrite, reason) }

// written describes what is read from the file, and says whether it is then gzipped.
func (f form) written() (dialect evidence.Dialect, gzipped bool) {
	dialect = f.dialect
	dialect.ArrayRecords = dialect.ArrayRecords || f.noOuterArray
	if dialect.Rewrite != "" {
		dialect = infer.Rewritten(dialect)
	}
	isText := dialect.Type == evidence.CSV || dialect.Type == evidence.JSON
	return dialect, isText && dialect.Compression == ""
}

// stagedDialect describes the file as COPY will find it.
func (d *delivery) stagedDialect() evidence.Dialect {
	dialect, gzipped := d.form.written()
	if gzipped && d.inPlace == "" {
		dialect.Compression = evidence.Gzip
	}
	return dialect
}

// whyUnreachable says why no COPY could read the file, or returns "".
func (j *job) whyUnreachable(d *delivery) string {
	switch rewrite := d.form.dialect.Rewrite; {
	case j.Ref.Stage == nil:
		return "the table has no stage"
	case d.inPlace != "" && rewrite != "":
		return "it is in the table's stage, where Snowflake must read it as it is, but " + rewrite
	case d.inPlace == "" && j.Ref.StageURL != "":
		return fmt.Sprintf("it is not under %s, the URL of the table's external stage", j.Ref.StageURL)
	}
	return ""
}

func (j *job) stageAdvice() string {
	const rule = "Files are uploaded, and rewritten on the way if need be, only into an internal stage. "
	switch {
	case j.Ref.Stage == nil:
		return rule + "Set stage = {} on the table to give it one; an imported table has none until then."
	case j.Ref.StageURL == "":
		return rule + "Name the files where they are on disk or in a bucket instead."
	default:
		return rule + `Put files that Snowflake can read under the stage's URL, or give the table an internal stage with a new name: stage = { name = "..." }.`
	}
}

// These bound the temporary disk space of one PUT, unless one file is larger.
const (
	maxPutBytes = 2 << 30
	maxPutFiles = 5000
)

// upload stages every batch but those whose folders are done.
func (j *job) upload(ctx context.Context, done map[string]bool) error {
	for _, b := range j.batches {
		if b.inPlace {
			continue
		}
		uploads := j.uploadsOf(b)
		if done[uploads.Folder] {
			continue
		}
		if err := j.uploadBatch(ctx, b, uploads); err != nil {
			return err
		}
		done[uploads.Folder] = true
	}
	return nil
}

func (j *job) uploadBatch(ctx context.Context, b *batch, uploads *sqlgen.Uploads) error {
	parcels := b.parcels()
	var indexes []int
	var bytes int64
	files := 0
	for i, p := range parcels {
		indexes, bytes, files = append(indexes, i), bytes+p.size(), files+len(p)
		last := i == len(parcels)-1
		if !last && len(indexes) < maxPutFiles && bytes+parcels[i+1].size() <= maxPutBytes {
			continue
		}
		if err := j.put(ctx, parcels, uploads, indexes); err != nil {
			return err
		}
		j.report(ctx, "uploaded %d of %s for %s", files, finding.Plural(len(b.files), "file"), j.Ref.Table)
		indexes, bytes = nil, 0
	}
	return nil
}

// put stages some of a batch's parcels with one PUT. It sends copies, so that what arrives is what was checked.
func (j *job) put(ctx context.Context, parcels []parcel, uploads *sqlgen.Uploads, indexes []int) error {
	return j.Client.PutCopies(ctx, catalog.StagePath{Stage: *j.Ref.Stage, Path: uploads.Folder}, func(dir string) error {
		return inParallel(ctx, indexes, func(ctx context.Context, i int) error {
			return parcels[i].save(ctx, filepath.Join(dir, uploads.StagedName(i)))
		})
	})
}

// removeUploads also removes those that an interrupted apply left.
func (j *job) removeUploads(ctx context.Context) error {
	internal := j.Ref.Stage != nil && j.Ref.StageURL == ""
	allInPlace := len(j.arrivals) > 0 && !slices.ContainsFunc(j.arrivals, func(a *arrival) bool { return a.inPlace == "" })
	if !internal || allInPlace || j.KeepStagedFiles {
		return nil
	}
	return j.Client.Exec(ctx, sqlgen.Remove(catalog.StagePath{Stage: *j.Ref.Stage, Path: j.ownFolder()}))
}

// save writes the bytes to be uploaded.
func (p parcel) save(ctx context.Context, target string) error {
	out, err := os.Create(target)
	if err != nil {
		return err
	}
	defer out.Close()
	buffered := bufio.NewWriterSize(out, int(min(64<<10, p.size()+512)))
	if _, gzipped := p[0].form.written(); gzipped {
		err = withGzip(buffered, func(w io.Writer) error { return p.writeTo(ctx, w) })
	} else {
		err = p.writeTo(ctx, buffered)
	}
	if err != nil {
		return err
	}
	return errors.Join(buffered.Flush(), out.Close())
}

// A compressor is costly to make, next to a small file.
var compressors = sync.Pool{New: func() any {
	compressor, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // fails only for a bad level
	return compressor
}}

func withGzip(w io.Writer, write func(io.Writer) error) error {
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(w)
	if err := write(compressor); err != nil {
		return err
	}
	return compressor.Close()
}

// writeTo writes the file, rewritten if it must be, and fails if it is not the one that was checked.
func (d *delivery) writeTo(ctx context.Context, w io.Writer) error {
	var written content
	var err error
	if d.form.dialect.Rewrite != "" {
		err = d.writeRewritten(ctx, w)
	} else {
		written, err = d.writeStored(ctx, w)
	}
	if err == nil && written != d.content { // it may only be compressed or rewritten
		written, err = readContent(ctx, d.File)
	}
	if err == nil && written != d.content {
		return changedMeanwhile(d.file)
	}
	return err
}

func (d *delivery) writeStored(ctx context.Context, w io.Writer) (content, error) {
	stream, err := d.OpenRaw(ctx)
	if err != nil {
		return content{}, err
	}
	defer stream.Close()
	return hashAll(d.Name, io.TeeReader(stream, w))
}
