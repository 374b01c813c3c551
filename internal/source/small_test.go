package source_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-inferred/internal/source"
)

func TestSmallFileIsReadToItsEndWhateverSizeWasListed(t *testing.T) {
	for _, now := range []string{"a\n", "a\n1\n", "a\n1\n2\n"} {
		path := filepath.Join(t.TempDir(), "small.csv")
		if err := os.WriteFile(path, []byte("a\n1\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		files, _, err := source.Resolver{}.List(t.Context(), []string{path}, 0)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(now), 0o600); err != nil {
			t.Fatal(err)
		}
		content, err := files[0].Open(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(content.Stream); err != nil || string(got) != now {
			t.Errorf("read %q (error %v), want %q", got, err, now)
		}
		if err := content.Close(); err != nil {
			t.Error(err)
		}
	}
}
