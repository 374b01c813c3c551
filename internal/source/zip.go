package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/format/archive"
	"terraform-provider-inferred/internal/format/spool"
	"terraform-provider-inferred/internal/startup"
)

// zipFile is a zip archive, whose directory is read when it is first needed.
type zipFile struct {
	File
	kept *Kept

	mu      sync.Mutex
	members map[string]archive.Member
}

func (z *zipFile) readMembers(ctx context.Context) (map[string]archive.Member, error) {
	z.mu.Lock()
	defer z.mu.Unlock()
	if z.members != nil {
		return z.members, nil
	}
	// Several tables often share an archive, and all but the first then find it kept.
	defer z.kept.takeTurn(z.Name, z.Version)()
	in, err := randomAccess(ctx, z.File)
	if err != nil {
		return nil, err
	}
	members, err := archive.Members(in)
	if err != nil {
		return nil, err
	}
	z.members = make(map[string]archive.Member, len(members))
	for _, member := range members {
		z.members[member.Name] = member
	}
	return z.members, nil
}

// zipMember is a file inside a zip archive.
type zipMember struct {
	listedMember
	name string
	in   *zipFile
}

// openMember is the content of a member.
type openMember struct {
	io.ReadCloser
	allowance int64
}

func (m *zipMember) open(ctx context.Context) (io.ReadCloser, error) {
	members, err := m.in.readMembers(ctx)
	if err != nil {
		return nil, err
	}
	member, found := members[m.Path]
	if !found || member.Version() != m.Version {
		return nil, fmt.Errorf("%s: %w", m.in.Name, ErrChanged)
	}
	content, err := member.Open(ctx, m.name)
	return openMember{io.NopCloser(content), member.InnerAllowance()}, err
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
		files, err = r.unpackAll(ctx, files, inside)
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: %w inside a zip archive; %s", pattern, ErrNoMatch, matchAdvice)
	}
	return files, err
}

func (r Resolver) unpackAll(ctx context.Context, files []File, inside keyPattern) ([]File, error) {
	unpacked := make([][]File, len(files))
	var group errgroup.Group
	group.SetLimit(ParallelReads)
	for i, file := range files {
		unpacked[i] = files[i : i+1]
		if isArchive(file) {
			group.Go(func() (err error) {
				unpacked[i], err = r.unpack(ctx, file, inside)
				return err
			})
		}
	}
	err := group.Wait()
	return slices.Concat(unpacked...), err
}

// unpack lists the members that a pattern means.
func (r Resolver) unpack(ctx context.Context, file File, inside keyPattern) ([]File, error) {
	in := &zipFile{File: file, kept: r.Kept}
	found, err := r.Archives.directoryOf(file, inside, func() (directory, error) { return in.readDirectory(ctx, inside) })
	if found.Whole {
		return []File{file}, nil
	}
	files := make([]File, len(found.Members))
	for i, listed := range found.Members {
		member := &zipMember{listedMember: listed, name: file.Name + "/" + listed.Path, in: in}
		files[i] = File{Name: member.name, Size: listed.Size, Modified: file.Modified, Version: listed.Version, placed: file.placed, stored: member}
	}
	return files, err
}

// readDirectory leaves an archive with a fault whole, so that reading it reports the fault
// and on_error can set it aside. So it does a misnamed workbook.
func (z *zipFile) readDirectory(ctx context.Context, inside keyPattern) (directory, error) {
	members, err := z.readMembers(ctx)
	_, isFaulty := finding.In(err)
	_, isWorkbook := members["xl/workbook.xml"]
	if isFaulty || isWorkbook {
		return directory{Whole: true}, nil
	}
	if err != nil {
		return directory{}, err
	}
	var objects []Object
	for name, member := range members {
		if name == string(inside) || !leaflet().MatchString(path.Base(name)) {
			objects = append(objects, Object{Key: name, Size: member.Size(), Version: member.Version()})
		}
	}
	chosen, _ := inside.choose(objects) // it fails only for no match, and another archive may have one
	var found directory
	for _, object := range chosen {
		found.Members = append(found.Members, listedMember{Path: object.Key, Size: object.Size, Version: object.Version})
	}
	return found, nil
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
