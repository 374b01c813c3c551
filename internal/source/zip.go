package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/archive"
	"terraform-provider-inferred/internal/format/spool"
	"terraform-provider-inferred/internal/startup"
)

// zipMember is a file inside a zip archive.
type zipMember struct {
	archive.Member
	name string
	in   File
}

func (m *zipMember) open(ctx context.Context) (io.ReadCloser, error) {
	content, err := m.Open(ctx, m.name)
	return io.NopCloser(content), err
}

// InArchive reports whether the file is a member of a zip archive.
func (f File) InArchive() bool {
	_, isMember := f.stored.(*zipMember)
	return isMember
}

var (
	// insideArchive splits a pattern such as drops/*.zip/stops.txt.
	insideArchive = startup.Regexp(`(?is)^(.*?\.zip)/(.*)$`)
	// packedName is that of a workbook or an archive, which an upload may have compressed.
	packedName = startup.Regexp(`(?i)\.(xls[xmb]?|zip)(\.gz)?$`)
	// leaflet is what publishers, and .NET, pack beside the data.
	leaflet = startup.Regexp(`(?i)^(read[ _-]?me|licen[cs]e)(\.(txt|md|rst|pdf|html?|rtf|docx?))?$|^\[Content_Types\]\.xml$`)
)

// Packed reports whether the file is in a zip archive, or is named as an archive or a workbook.
// Snowflake reads none of these.
func (f File) Packed() bool { return f.InArchive() || packedName().MatchString(f.Name) }

func isArchive(f File) bool { return extension(f.Name) == ".zip" && f.Size > 0 }

// matchUnpacked is match, with each archive's members in its place. A pattern may go on inside archives.
func (r Resolver) matchUnpacked(ctx context.Context, pattern string) ([]File, error) {
	files, err := r.match(ctx, pattern)
	var inside keyPattern
	if parts := insideArchive().FindStringSubmatch(pattern); parts != nil && errors.Is(err, ErrNoMatch) {
		files, err = r.match(ctx, parts[1])
		files = slices.DeleteFunc(files, func(f File) bool { return !isArchive(f) })
		inside = keyPattern(parts[2])
	}
	if err == nil && slices.ContainsFunc(files, isArchive) {
		files, err = unpackAll(ctx, files, inside)
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: %w inside a zip archive; %s", pattern, ErrNoMatch, matchAdvice)
	}
	return files, err
}

func unpackAll(ctx context.Context, files []File, inside keyPattern) ([]File, error) {
	unpacked := make([][]File, len(files))
	var group errgroup.Group
	group.SetLimit(ParallelReads)
	for i, file := range files {
		unpacked[i] = files[i : i+1]
		if isArchive(file) {
			group.Go(func() (err error) {
				unpacked[i], err = unpack(ctx, file, inside)
				return err
			})
		}
	}
	err := group.Wait()
	return slices.Concat(unpacked...), err
}

// unpack lists the members that a pattern means. An archive with a fault stays one file, so
// that reading it reports the fault and on_error can set it aside. So does a misnamed workbook.
func unpack(ctx context.Context, file File, inside keyPattern) ([]File, error) {
	in, err := randomAccess(ctx, file)
	if err != nil {
		return nil, err
	}
	members, err := archive.Members(in)
	_, isFaulty := finding.In(err)
	if isFaulty || slices.ContainsFunc(members, func(m archive.Member) bool { return m.Name == "xl/workbook.xml" }) {
		return []File{file}, nil
	}
	if err != nil {
		return nil, err
	}
	byName := make(map[string]archive.Member, len(members))
	var objects []Object
	for _, member := range members {
		if member.Name == string(inside) || !leaflet().MatchString(path.Base(member.Name)) {
			byName[member.Name] = member
			objects = append(objects, Object{Key: member.Name, Size: member.Size()})
		}
	}
	chosen, _ := inside.choose(objects) // it fails only for no match, and another archive may have one
	files := make([]File, len(chosen))
	for i, object := range chosen {
		member := &zipMember{Member: byName[object.Key], name: file.Name + "/" + object.Key, in: file}
		files[i] = File{Name: member.name, Size: member.Size(), Modified: file.Modified, Version: member.Version(), stored: member}
	}
	return files, nil
}

// randomAccess returns an input that stays readable for as long as the members are in use.
func randomAccess(ctx context.Context, file File) (format.Input, error) {
	raw, err := file.OpenRaw(ctx)
	if err != nil {
		return format.Input{}, err
	}
	defer raw.Close()
	if _, hasRanges := raw.(io.ReaderAt); hasRanges {
		return format.Input{Name: file.Name, At: reopener{context.WithoutCancel(ctx), file}, Size: file.Size}, nil
	}
	// An internal stage hands out only whole files.
	whole := &spooled{&spool.Spool{}}
	runtime.AddCleanup(whole, (*spool.Spool).Close, whole.Spool)
	size, err := io.Copy(whole, raw)
	return format.Input{Name: file.Name, At: whole, Size: size}, err
}

// spooled is a spool that is closed once no member refers to it.
type spooled struct{ *spool.Spool }

// reopener opens a file for each read, so that a listing holds none open.
type reopener struct {
	ctx  context.Context
	file File
}

func (r reopener) ReadAt(p []byte, offset int64) (int, error) {
	raw, err := r.file.OpenRaw(r.ctx)
	if err != nil {
		return 0, err
	}
	defer raw.Close()
	return raw.(io.ReaderAt).ReadAt(p, offset)
}
