package load_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-inferred/internal/load"
)

func TestMovedAndGrown(t *testing.T) {
	t.Parallel()
	array := func(before, after string) func(f *fixture) {
		return func(f *fixture) {
			f.Files = []string{f.dir}
			f.write("a.json", before)
			f.create(withFileName)
			f.apply()
			f.remove("a.json")
			f.write("done/a.json", after)
			f.wantStop("moved and changed")
			f.OnChange = load.ReplaceChange
			f.apply()
			f.wantIDs("1 2")
		}
	}
	runScenarios(t, []scenario{
		{"an array on one line", array(`[{"id":1}]`, `[{"id":1},{"id":2}]`)},
		{"an indented array", array("[\n {\"id\":1}\n]\n", "[\n {\"id\":1},\n {\"id\":2}\n]\n")},
		{"but not into another partition", func(f *fixture) {
			f.Files, f.OnChange = []string{f.dir}, load.ReplaceChange
			f.writeIDs("day=1/a.csv", 1)
			f.create(withFileName)
			f.apply()
			f.move("day=1/a.csv", "day=2/a.csv")
			f.apply()
			f.remove("day=2/a.csv")
			f.writeIDs("day=3/a.csv", 1, 2)
			f.apply()
			f.wantIDs("1 1 1 2")
			f.remove("day=3/a.csv")
			f.writeIDs("day=3/b.csv", 1, 2, 3)
			f.apply()
			f.wantIDs("1 1 1 2 3")
			f.move("day=3/b.csv", "day=3/c.csv")
			f.wantStop("on_uncertain")
		}},
		{"a file of the first release", loaded(func(f *fixture) {
			content, err := os.ReadFile(f.path("a.csv"))
			must(f.t, err)
			f.asFirstRelease("elsewhere.csv", string(content))
			f.remove("a.csv")
			f.remove("b.csv")
			f.writeIDs("done/a.csv", 1, 2, 4)
			f.wantStop("moved and changed")
		})},
	})
}

// asFirstRelease drops the ledger, and leaves the state in which that release had loaded one file.
func (f *fixture) asFirstRelease(name, content string) {
	f.t.Helper()
	workingDir, err := os.Getwd()
	must(f.t, err)
	relative, err := filepath.Rel(workingDir, f.path(name))
	must(f.t, err)
	f.rememberAsFirstRelease(sha256.Sum256([]byte(filepath.ToSlash(relative))), sha256.Sum256([]byte(content)))
}

func (f *fixture) rememberAsFirstRelease(key, hash [sha256.Size]byte) {
	f.t.Helper()
	f.sql("DROP TABLE {ledger}")
	f.memory = load.Memory{Table: f.memory.Table, TableCreated: f.memory.TableCreated, Filled: true}
	must(f.t, json.Unmarshal(fmt.Appendf(nil, `{"entries":[{"p":"%.6x","c":"%.8x","n":2}]}`, key, hash), &f.memory))
}
