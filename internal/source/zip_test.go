package source

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/evidence"
	"terraform-provider-inferred/internal/finding"
	"terraform-provider-inferred/internal/format/archive"
)

// packed is a member as it is stored, with a header that may lie.
type packed struct {
	zip.FileHeader
	data []byte
}

func member(t *testing.T, name string, content []byte) packed {
	t.Helper()
	data := compress(t, evidence.RawDeflate, content)
	return packed{zip.FileHeader{
		Name: name, Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(content),
		CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(content)),
	}, data}
}

func pack(t *testing.T, members ...packed) []byte {
	t.Helper()
	var stored bytes.Buffer
	w := zip.NewWriter(&stored)
	for _, m := range members {
		part, err := w.CreateRaw(&m.FileHeader)
		if err == nil && !strings.HasSuffix(m.Name, "/") {
			_, err = part.Write(m.data)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return stored.Bytes()
}

func TestEachMemberIsAFile(t *testing.T) {
	var members []packed
	for _, name := range []string{
		"b.csv", "sub/", `sub\c.csv`, "./a.csv", "../../up.csv", "/root.txt", "caf\x82.csv",
		"__MACOSX/._b.csv", ".DS_Store", "sub/.git/x.csv", "ReadMe.pdf", "LICENSE", "[Content_Types].xml", "~$b.xlsx",
	} {
		members = append(members, member(t, name, []byte(twoLines)))
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "a.ZIP"), pack(t, members...))
	writeFile(t, filepath.Join(dir, "folder.zip", "plain.csv"), []byte(twoLines))
	t.Chdir(dir)
	for pattern, want := range map[string]string{
		"a.ZIP":             "a.ZIP/a.csv a.ZIP/b.csv a.ZIP/café.csv a.ZIP/root.txt a.ZIP/sub/c.csv a.ZIP/up.csv",
		"a.ZIP/b.csv":       "a.ZIP/b.csv",
		"*.ZIP/*.txt":       "a.ZIP/root.txt",
		"a.ZIP/sub":         "a.ZIP/sub/c.csv",
		"folder.zip/*.csv":  "folder.zip/plain.csv",
		"a.ZIP/missing.csv": "",
	} {
		files, _, err := Resolver{}.List(t.Context(), []string{pattern}, 0)
		var names []string
		for _, file := range files {
			names = append(names, file.Name)
			if got := readRaw(t, file); string(got) != twoLines || !filepath.IsAbs(file.Location()) {
				t.Errorf("%s at %s holds %q", file.Name, file.Location(), got)
			}
		}
		if got := strings.Join(names, " "); got != want || errors.Is(err, ErrNoMatch) != (want == "") {
			t.Errorf("%s: got %q, %v", pattern, got, err)
		}
	}
}

func readRaw(t *testing.T, file File) []byte {
	t.Helper()
	stream, err := file.OpenRaw(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer stream.Close()
	content, err := io.ReadAll(stream)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestAMemberHasItsOwnVersion(t *testing.T) {
	versions := func(second string) []string {
		stored := pack(t, member(t, "1.csv", []byte(twoLines)), member(t, "2.csv", []byte(second)))
		files, _, err := Resolver{}.List(t.Context(), []string{writeFile(t, filepath.Join(t.TempDir(), "a.zip"), stored)}, 0)
		if err != nil {
			t.Fatal(err)
		}
		return []string{files[0].Version, files[1].Version}
	}
	if before, after := versions("a\n1\n"), versions("a\n2\n"); before[0] != after[0] || before[1] == after[1] {
		t.Errorf("%q became %q", before, after)
	}
}

// firstFault lists an archive and reads what the listing gives.
func firstFault(t *testing.T, stored []byte) error {
	t.Helper()
	files, _, err := Resolver{}.List(t.Context(), []string{writeFile(t, filepath.Join(t.TempDir(), "a.zip"), stored)}, 0)
	if err != nil {
		t.Fatalf("a fault in one archive must not fail the listing: %v", err)
	}
	content, err := files[0].Open(t.Context())
	if err != nil {
		return err
	}
	defer content.Close()
	if content.Type == evidence.XLSX { // whose reader starts so
		_, err = archive.Members(content.Input)
		return err
	}
	_, err = io.Copy(io.Discard, content.Stream)
	return err
}

func TestFaultyArchivesAreFindings(t *testing.T) {
	plain, bomb := member(t, "1.csv", []byte(twoLines)), member(t, "1.csv", make([]byte, 120<<20))
	padding := member(t, "2.csv", randomRows(150_000))
	changed := func(m packed, change func(*zip.FileHeader)) packed {
		change(&m.FileHeader)
		return m
	}
	many := func(count int, name string) []byte {
		members := make([]packed, count)
		for i := range members {
			members[i].Name = fmt.Sprint(name, i)
		}
		return pack(t, members...)
	}
	for name, c := range map[string]struct {
		stored []byte
		want   string
	}{
		"cut off":          {pack(t, plain)[:60], "a.zip: the zip data is damaged or cut off"},
		"wrong checksum":   {pack(t, changed(plain, func(h *zip.FileHeader) { h.CRC32++ })), "a.zip/1.csv: the zip data is damaged"},
		"encrypted":        {pack(t, changed(plain, func(h *zip.FileHeader) { h.Flags = 1 })), "a.zip/1.csv: it is encrypted"},
		"deflate64":        {pack(t, changed(plain, func(h *zip.FileHeader) { h.Method = 9 })), "zip method 9"},
		"one name twice":   {pack(t, plain, plain), `two files named "1.csv"`},
		"too many":         {many(archive.MaxMembers+1, "f"), "more than 10000 files"},
		"huge directory":   {many(300, strings.Repeat("f", 60_000)), "which is the limit"},
		"bomb":             {pack(t, bomb), "a.zip: it expands to more than 100 MB"},
		"padded bomb":      {pack(t, bomb, padding), "a.zip/1.csv: it expands"},
		"size understated": {pack(t, changed(bomb, func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 20 })), "damaged"},
		"room overstated":  {pack(t, changed(bomb, func(h *zip.FileHeader) { h.CompressedSize64 += padding.CompressedSize64 }), padding), "it expands"},
	} {
		err := firstFault(t, c.stored)
		if f, _ := finding.In(err); !strings.Contains(f.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

// remoteFile is a bucket and an internal stage that hold one file, and count what they send.
type remoteFile struct {
	key, version string
	stored       []byte
	sent         atomic.Int64
	broken       atomic.Bool
}

func (r *remoteFile) Open(context.Context, BucketURL) (Bucket, error) {
	return oneFileBucket{r}, nil
}

func (r *remoteFile) Stage(_ context.Context, name catalog.ObjectName) (*catalog.Stage, error) {
	return &catalog.Stage{Name: name}, nil
}

func (r *remoteFile) List(context.Context, catalog.StagePath) ([]catalog.StagedFile, error) {
	return []catalog.StagedFile{{Path: r.key, MD5: r.version, Size: int64(len(r.stored))}}, nil
}

func (r *remoteFile) Download(context.Context, catalog.StagePath) (io.ReadCloser, error) {
	r.sent.Add(int64(len(r.stored)))
	return io.NopCloser(bytes.NewReader(r.stored)), nil
}

type oneFileBucket struct{ *remoteFile }

func (b oneFileBucket) List(_ context.Context, _ string, _ bool, visit func(Object)) error {
	visit(Object{Key: b.key, Version: b.version, Size: int64(len(b.stored))})
	return nil
}

func (b oneFileBucket) Read(_ context.Context, key string, offset, length int64) (io.ReadCloser, Object, error) {
	if b.broken.Load() {
		return nil, Object{}, ErrDenied
	}
	b.sent.Add(length)
	return io.NopCloser(bytes.NewReader(b.stored[offset : offset+length])), Object{Key: key, Version: b.version, Size: int64(len(b.stored))}, nil
}

func TestRemoteArchivesAreFetchedOnce(t *testing.T) {
	const directory = 64 << 10
	rows := randomRows(150_000)
	stored := pack(t, member(t, "1.csv", rows), member(t, "2.csv", rows))
	for pattern, forListing := range map[string]int{"s3://lake/a.zip": directory, "@A.B.C/a.zip": len(stored)} {
		remote := &remoteFile{key: "a.zip", stored: stored}
		files, _, err := Resolver{Buckets: remote, Stages: remote}.List(t.Context(), []string{pattern + "/*.csv"}, 0)
		if err != nil || len(files) != 2 || remote.sent.Load() != int64(forListing) {
			t.Fatalf("%s: %v, %v, after %d bytes", pattern, files, err, remote.sent.Load())
		}
		for _, file := range files {
			if _, inPlace := file.Staged(); inPlace || !slices.Equal(readRaw(t, file), rows) {
				t.Errorf("%s is misread", file.Name)
			}
		}
		if sent := remote.sent.Load(); sent > int64(len(stored)+directory) {
			t.Errorf("%s: %d bytes were sent for %d", pattern, sent, len(stored))
		}
	}
}

func TestAFailedDownloadIsNoDamage(t *testing.T) {
	remote := &remoteFile{key: "a.zip", stored: pack(t, member(t, "1.csv", []byte(twoLines)))}
	list := func() ([]File, bool, error) {
		return Resolver{Buckets: remote}.List(t.Context(), []string{"s3://lake/a.zip"}, 0)
	}
	files, _, err := list()
	if err != nil {
		t.Fatal(err)
	}
	remote.broken.Store(true)
	_, opening := files[0].Open(t.Context())
	_, _, listing := list()
	if !errors.Is(opening, ErrDenied) || !errors.Is(listing, ErrDenied) {
		t.Errorf("got %v and %v", opening, listing)
	}
}

func TestAKnownArchiveIsListedUnopened(t *testing.T) {
	for _, pattern := range []string{"s3://lake/a.zip", "@A.B.C/a.zip"} {
		remote := &remoteFile{key: "a.zip", version: "1", stored: pack(t, member(t, "1.csv", []byte(twoLines)))}
		var known Directories
		list := func(pattern string) File {
			archives := &Archives{Known: known}
			remote.sent.Store(0)
			file := firstListed(t, Resolver{Buckets: remote, Stages: remote}.With(archives), pattern)
			stored, err := json.Marshal(archives.Listed())
			known = nil
			if err := errors.Join(err, json.Unmarshal(stored, &known)); err != nil {
				t.Fatal(err)
			}
			return file
		}
		first, again := list(pattern), list(pattern)
		if sent := remote.sent.Load(); sent > 0 || again.Name != first.Name || again.Version != first.Version || again.Size != first.Size {
			t.Errorf("%s: listed %v and then %v, after %d bytes", pattern, first, again, sent)
		}
		if got := readRaw(t, again); string(got) != twoLines {
			t.Errorf("%s: read %q", pattern, got)
		}

		stale := list(pattern)
		changed := strings.ToUpper(twoLines)
		remote.stored = pack(t, member(t, "1.csv", []byte(changed)))
		if _, err := stale.Open(t.Context()); !errors.Is(err, ErrChanged) {
			t.Errorf("%s: a member that changed after the listing gave %v", pattern, err)
		}
		remote.version = "2"
		if file := list(pattern); file.Version == first.Version || string(readRaw(t, file)) != changed {
			t.Errorf("%s: a new version passed for the old", pattern)
		}
	}
}
