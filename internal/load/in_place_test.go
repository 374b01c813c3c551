package load_test

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/load"
	"terraform-provider-inferred/internal/sqlgen"
)

// external starts a story with an external stage, and the id 1 loaded from a.csv in its bucket.
func external(story func(f *fixture)) func(f *fixture) {
	return func(f *fixture) {
		f.SandboxOnly()
		f.writeIDs("sample.csv", 1)
		f.infer(withFileName)
		f.createTable()
		f.Ref.StageURL = "s3://loads/" + strings.ToLower(f.name) + "/"
		f.sql("CREATE STAGE {stage} URL = " + catalog.Literal(f.Ref.StageURL))
		f.Files = []string{"@" + f.Ref.Stage.String() + "/"}
		f.putID("a.csv", 1)
		f.apply()
		story(f)
	}
}

func (f *fixture) putID(name string, id int) {
	f.PutObject(f.Ref.StageURL+name, fmt.Appendf(nil, "id,note\n%d,text\n", id))
}

func (f *fixture) pipeOn(folder string) sqlgen.Pipe {
	copyInto, err := sqlgen.CopyFolder(f.Ref, folder)
	must(f.t, err)
	return sqlgen.Pipe{Name: f.Name(f.name + "_PIPE"), Copy: copyInto}
}

func TestInPlace(t *testing.T) {
	t.Parallel()
	runScenarios(t, []scenario{
		{"nothing is uploaded", external(func(f *fixture) {
			f.putID("x y/a.csv", 2)
			f.PutObject(f.Ref.StageURL+"a.csv.more", []byte("note,id\ntext,3\n"))
			f.NewStatements()
			f.apply()
			if n := countStatements(f.NewStatements(), "PUT"); n > 0 {
				f.t.Errorf("sent %d PUT", n)
			}
			f.wantIDs("1 2 3")
		})},
		{"state is lost", external(func(f *fixture) {
			f.loseState()
			f.putID("b.csv", 2)
			f.apply()
			f.wantIDs("1 2")
			f.wantTotals(load.Totals{RowsLoaded: 2, FilesLoaded: 2})
		})},
		{"the same bytes are written again", external(func(f *fixture) {
			time.Sleep(time.Second) // listings give whole seconds
			f.putID("a.csv", 1)
			f.wantPending(false)
		})},
		{"an object changes", external(func(f *fixture) {
			f.putID("a.csv", 2)
			_, err := f.plan()
			wantError(f.t, err, "a.csv: it has changed")
			f.OnChange = load.AppendChange
			f.apply()
			f.wantIDs("1 2")
		})},
		{"an object is moved", external(func(f *fixture) {
			f.putID("done/a.csv", 1)
			f.sql("REMOVE @{stage}/a.csv")
			f.apply()
			f.wantIDs("1")
		})},
		{"an object is compressed", external(func(f *fixture) {
			f.sql("REMOVE @{stage}/a.csv")
			f.PutObject(f.Ref.StageURL+"a.csv.gz", []byte(gzipped(f.t, "id,note\n1,text\n")))
			f.wantStop("with another compression", "on_uncertain")
			f.OnUncertain = load.SkipUncertain
			f.apply()
			f.OnUncertain = load.RefuseUncertain
			f.wantPending(false)
			f.wantIDs("1")
		})},
		{"an object is compressed and moved", external(func(f *fixture) {
			f.sql("REMOVE @{stage}/a.csv")
			f.PutObject(f.Ref.StageURL+"old/a.csv.gz", []byte(gzipped(f.t, "id,note\n1,text\n")))
			f.wantStop("with another compression", "on_uncertain")
			f.wantIDs("1")
		})},
		{"an object's checksum does not survive a move", external(func(f *fixture) {
			f.sql("REMOVE @{stage}/a.csv")
			f.putID("old/a.csv", 2) // which is as large
			f.wantStop("a new checksum", "on_uncertain")
			f.putID("old/a.csv", 20)
			f.apply()
			f.wantIDs("1 20")
		})},
		{"nor does that of one which the first release loaded", external(func(f *fixture) {
			key := sha256.Sum256([]byte(f.Ref.StageURL + "\x00a.csv"))
			hash := sha256.Sum256(fmt.Appendf(nil, "%x", md5.Sum([]byte("id,note\n1,text\n"))))
			f.rememberAsFirstRelease(key, hash)
			f.putID("b.csv", 30)
			f.apply()
			f.sql("REMOVE @{stage}/a.csv")
			f.putID("old/a.csv", 2)
			f.wantStop("a new checksum", "on_uncertain")
			f.wantIDs("1 30")
		})},
		{"an object is copied", external(func(f *fixture) {
			f.putID("b.csv", 1)
			wantText(f.t, f.apply().Warnings.Error(), "b.csv", "the same content")
			f.wantIDs("1 1")
		})},
		{"an object goes back to earlier content", external(func(f *fixture) {
			f.OnChange = load.AppendChange
			for _, id := range []int{2, 1} {
				f.putID("a.csv", id)
				f.apply()
			}
			f.wantIDs("1 1 2")
		})},
		{"a pipe loaded it, and was then created anew", external(func(f *fixture) {
			f.putID("new/b.csv", 2)
			pipe := f.pipeOn("new")
			f.sql(pipe.Create(), "ALTER PIPE "+pipe.Name.String()+" REFRESH")
			time.Sleep(time.Second) // listings give whole seconds
			f.sql(pipe.Replace())
			f.putID("c.csv", 3)
			f.wantStop("new/b.csv", "pipe", "on_uncertain")
			f.OnUncertain = load.SkipUncertain
			f.apply()
			f.wantIDs("1 2 3")
			f.wantTotals(load.Totals{RowsLoaded: 3, FilesLoaded: 3})
		})},
		{"a pipe may yet load it", external(func(f *fixture) {
			f.putID("new/old.csv", 2)
			time.Sleep(time.Second)
			f.sql(f.pipeOn("new").Create())
			f.apply()
			f.putID("new/b.csv", 3)
			f.wantStop("new/b.csv", "pipe", "on_uncertain")
			f.wantIDs("1 2")
		})},
		{"someone copied it before the load came", external(func(f *fixture) {
			f.sql("DROP TABLE {ledger}")
			f.loseState()
			f.wantStop("a.csv", "may already be in the table", "on_uncertain")
			f.wantIDs("1")
		})},
		{"the table has other rows too", external(func(f *fixture) {
			f.sql("INSERT INTO {table} (ID) VALUES (9)")
			f.putID("b.csv", 2)
			f.apply()
			f.wantIDs("1 2 9")
		})},
		{"replace", external(func(f *fixture) {
			f.Mode = load.Replace
			f.putID("a.csv", 2)
			f.putID("b.csv", 3)
			f.apply()
			f.wantIDs("2 3")
		})},
		{"merge", external(func(f *fixture) {
			f.Mode, f.Key = load.Merge, []string{"ID"}
			f.PutObject(f.Ref.StageURL+"b.csv", []byte("id,note\n1,early\n2,text\n"))
			f.PutObject(f.Ref.StageURL+"c.csv", []byte("id,note\n1,late\n"))
			f.apply()
			wantRows(f.t, f.rows("ID", "NOTE"), "1|late", "2|text")
		})},
		{"a changed object's rows are exchanged", external(func(f *fixture) {
			f.OnChange = load.ReplaceChange
			f.putID("x/b.csv", 2)
			f.apply()
			f.putID("x/b.csv", 3)
			f.apply()
			f.wantIDs("1 3")
		})},
		{"bad rows are left to Snowflake", external(func(f *fixture) {
			f.OnError = contract.Continue
			f.PutObject(f.Ref.StageURL+"b.csv", []byte("id,note\n2,text\n2.5,text\n"))
			f.apply()
			f.wantIDs("1 2")
			f.wantTotals(load.Totals{RowsLoaded: 2, RowsRejected: 1, FilesLoaded: 2})
		})},
		{"an object gains a row after its check", external(func(f *fixture) {
			f.putID("b.csv", 2)
			loader := f.loader()
			loader.Progress = func(_ context.Context, message string) {
				if strings.HasPrefix(message, "checked") {
					f.PutObject(f.Ref.StageURL+"b.csv", []byte("id,note\n2,text\n3,text\n"))
				}
			}
			_, err := loader.Apply(f.t.Context(), f.Request, f.memory)
			wantError(f.t, err, "b.csv", "held 1 row", "Snowflake read 2")
			f.wantIDs("1")
		})},
		{"an object that needs rewriting", external(func(f *fixture) {
			f.PutObject(f.Ref.StageURL+"b.csv", []byte("id,note\r2,text\r"))
			_, err := f.plan()
			wantError(f.t, err, "b.csv")
		})},
		{"a local file", external(func(f *fixture) {
			f.Files = []string{f.dir}
			f.writeIDs("sample.csv", 2)
			_, err := f.plan()
			wantError(f.t, err, "sample.csv: it cannot be loaded", "external stage", "a new name")
		})},
		{"the same plan restores the stage", external(func(f *fixture) {
			f.sql("DROP STAGE {stage}")
			f.wantPending(true)
			f.sql("CREATE STAGE {stage} URL = " + catalog.Literal(f.Ref.StageURL))
			f.wantPending(false)
		})},
		{"the same plan moves the stage", external(func(f *fixture) {
			f.Ref.StageURL += "new/"
			f.wantPending(true)
			f.sql("ALTER STAGE {stage} SET URL = " + catalog.Literal(f.Ref.StageURL))
			f.putID("b.csv", 2)
			f.apply()
			f.wantIDs("1 2")
		})},
		{"a URL without a last slash", external(func(f *fixture) {
			url := strings.TrimSuffix(f.Ref.StageURL, "/")
			f.sql("ALTER STAGE {stage} SET URL = " + catalog.Literal(url))
			f.PutObject(url+"_old/b.csv", []byte("id,note\n2,text\n"))
			f.wantPending(false)
		})},
		{"an internal stage, beside the uploads", loaded(func(f *fixture) {
			f.writeIDs("c.csv", 4)
			_, err := f.Client.Put(f.t.Context(), f.path("c.csv"), catalog.StagePath{Stage: *f.Ref.Stage, Path: "drop"})
			must(f.t, err)
			f.Files = []string{"@" + f.Ref.Stage.String()}
			f.apply()
			f.loseState()
			f.apply()
			f.wantIDs("1 2 3 4")
		})},
	})
}
