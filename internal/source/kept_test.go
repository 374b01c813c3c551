package source

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func firstListed(t *testing.T, r Resolver, pattern string) File {
	t.Helper()
	files, _, err := r.List(t.Context(), []string{pattern}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return files[0]
}

func TestARemoteFileIsFetchedOnceForEachVersion(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	for _, pattern := range []string{"s3://lake/a.csv", "@A.B.C/a.csv"} {
		for _, size := range []int{100, 1 << 20, partsAhead*partSize + 1} {
			remote := &remoteFile{key: "a.csv"}
			r := Resolver{Buckets: remote, Stages: remote, Kept: &Kept{}}
			for _, version := range []string{"1", "2"} {
				remote.stored, remote.version = bytes.Repeat([]byte(version), size), version
				for range 3 {
					if !bytes.Equal(readRaw(t, firstListed(t, r, pattern)), remote.stored) {
						t.Errorf("%s: version %s of %d bytes is misread", pattern, version, size)
					}
				}
				if sent := remote.sent.Swap(0); sent != int64(size) {
					t.Errorf("%s: %d bytes were sent for %d", pattern, sent, size)
				}
			}
			if left, _ := os.ReadDir(temporary); len(left) > 0 {
				t.Errorf("the temporary folder holds %v", left)
			}
		}
	}
}

func TestTablesThatShareAnArchiveDownloadItOnce(t *testing.T) {
	const tables = 8
	remote := &remoteFile{key: "a.zip", version: "1", stored: pack(t, member(t, "1.csv", randomRows(150_000)))}
	r := Resolver{Stages: remote, Kept: &Kept{}}
	var group sync.WaitGroup
	for range tables {
		group.Go(func() {
			if _, _, err := r.List(t.Context(), []string{"@A.B.C/a.zip/1.csv"}, 0); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if sent := remote.sent.Load(); sent != int64(len(remote.stored)) {
		t.Errorf("%d bytes were sent for %d", sent, len(remote.stored))
	}
}

func TestWhatIsNotKeptIsFetchedAgain(t *testing.T) {
	rows := randomRows(20_000)
	for name, arrange := range map[string]func(*testing.T, *remoteFile, *Kept){
		"little room": func(_ *testing.T, _ *remoteFile, kept *Kept) {
			kept.store(nil)
			kept.room = int64(len(rows) / 2)
		},
		"no temporary folder": func(t *testing.T, _ *remoteFile, _ *Kept) { t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "gone")) },
	} {
		for _, pattern := range []string{"s3://lake/a.csv", "@A.B.C/a.csv"} {
			t.Run(name, func(t *testing.T) {
				remote := &remoteFile{key: "a.csv", version: "1", stored: rows}
				r := Resolver{Buckets: remote, Stages: remote, Kept: &Kept{}}
				arrange(t, remote, r.Kept)
				for range 2 {
					if !bytes.Equal(readRaw(t, firstListed(t, r, pattern)), rows) {
						t.Errorf("%s is misread", pattern)
					}
				}
			})
		}
	}
}

func TestAnObjectWithoutAVersionIsNotKept(t *testing.T) {
	remote := &remoteFile{key: "a.csv"}
	r := Resolver{Buckets: remote, Kept: &Kept{}}
	for _, content := range []string{"old", "new"} {
		remote.stored = []byte(content)
		if got := readRaw(t, firstListed(t, r, "s3://lake/a.csv")); string(got) != content {
			t.Errorf("read %s, want %s", got, content)
		}
	}
}

func TestKeptRangesComeTogether(t *testing.T) {
	remote := &remoteFile{key: "a.csv", version: "1", stored: randomRows(2000)}
	kept := &Kept{}
	file := firstListed(t, Resolver{Buckets: remote, Kept: kept}, "s3://lake/a.csv")
	raw, err := file.OpenRaw(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer raw.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		part := make([]byte, 1+random.IntN(500))
		offset := random.IntN(len(remote.stored) - len(part))
		_, err := raw.(io.ReaderAt).ReadAt(part, int64(offset))
		if err != nil || !bytes.HasPrefix(remote.stored[offset:], part) {
			t.Fatalf("%d bytes at %d are misread: %v", len(part), offset, err)
		}
	}
	if !bytes.Equal(readRaw(t, file), remote.stored) || kept.size != file.Size {
		t.Errorf("the whole is misread, or %d bytes are kept for %d", kept.size, file.Size)
	}
}
