package load_test

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"terraform-provider-inferred/internal/contract"
	"terraform-provider-inferred/internal/format"
	"terraform-provider-inferred/internal/infer"
	"terraform-provider-inferred/internal/load"
	"terraform-provider-inferred/internal/resolve"
	"terraform-provider-inferred/internal/snowflake"
)

func (f *fixture) wantChanges(want snowflake.Changes) {
	f.t.Helper()
	if got := f.apply().Changes; got != want {
		f.t.Fatalf("the changes are %+v, want %+v", got, want)
	}
}

func TestReplace(t *testing.T) {
	t.Parallel()
	replaced := func(story func(f *fixture)) func(f *fixture) {
		return func(f *fixture) {
			f.Mode = load.Replace
			loaded(story)(f)
		}
	}
	runScenarios(t, []scenario{
		{"a file changes, and changes back", replaced(func(f *fixture) {
			f.writeIDs("a.csv", 4)
			preview, err := f.plan()
			must(f.t, err)
			wantText(f.t, strings.Join(preview.Work.Statements, "\n"), "TRUNCATE", "COPY")
			f.wantChanges(snowflake.Changes{Inserted: 2, Deleted: 3})
			f.wantIDs("3 4")
			f.writeIDs("a.csv", 1, 2)
			f.apply()
			f.wantIDs("1 2 3")
			f.wantTotals(load.Totals{RowsLoaded: 3, FilesLoaded: 2})
		})},
		{"a file goes", replaced(func(f *fixture) {
			f.remove("a.csv")
			f.apply()
			f.wantIDs("3")
		})},
		{"no files, or no rows, replace nothing", replaced(func(f *fixture) {
			f.remove("a.csv")
			f.remove("b.csv")
			f.wantPending(false)
			f.writeIDs("a.csv")
			f.wantPending(false)
			result, err := f.tryApply()
			must(f.t, err)
			wantText(f.t, result.Warnings.Error(), "a.csv", "keeps its old rows")
			f.wantIDs("1 2 3")
		})},
		{"a file that is left out replaces nothing", replaced(func(f *fixture) {
			f.OnError = contract.SkipFile
			f.write("a.csv", "id,note\n1.5,text\n")
			f.writeIDs("b.csv", 4)
			wantText(f.t, f.apply().Warnings.Error(), "a.csv", "keeps its old rows")
			f.wantIDs("1 2 3")
			f.remove("a.csv")
			f.apply()
			f.wantIDs("4")
		})},
		{"the files are to be read otherwise", replaced(func(f *fixture) {
			f.infer(infer.Request{Format: format.Options{NullIf: []string{"2"}}})
			f.wantPending(true)
			f.apply()
			wantRows(f.t, f.rows("COUNT(*)", "COUNT(ID)"), "3|2")
		})},
		{"lost state replaces nothing", replaced(func(f *fixture) {
			f.loseState()
			f.wantChanges(snowflake.Changes{})
		})},
		{"a new load puts right what was changed by hand", replaced(func(f *fixture) {
			before := f.rows("ID")
			f.sql("INSERT INTO {table} (ID) VALUES (99)")
			f.loseState()
			f.apply()
			wantRows(f.t, f.rows("ID"), before...)
		})},
		{"an apply is killed after its commit, and the file changes back", replaced(func(f *fixture) {
			saved := f.memory
			f.writeIDs("b.csv", 4)
			f.apply()
			f.memory = saved
			f.writeIDs("b.csv", 3)
			f.apply()
			f.wantIDs("1 2 3")
		})},
		{"the same befalls a merge, but a file that is only touched plans nothing", func(f *fixture) {
			rewrite := func(after time.Duration, content string) {
				f.write("a.csv", content)
				must(f.t, os.Chtimes(f.path("a.csv"), time.Time{}, time.Now().Add(after)))
			}
			f.Mode, f.Key = load.Merge, []string{"ID"}
			rewrite(0, "id,n\n1,2\n")
			f.create(infer.Request{})
			f.apply()
			rewrite(time.Minute, "id,n\n1,2\n")
			f.wantPending(false)
			saved := f.memory
			rewrite(2*time.Minute, "id,n\n1,3\n")
			f.apply()
			f.memory = saved
			rewrite(-time.Hour, "id,n\n1,2\n") // as a backup comes back
			f.apply()
			wantRows(f.t, f.rows("N"), "2")
		}},
		{"nor does a fresh checkout after a second load has come", loaded(func(f *fixture) {
			f.writeIDs("other/c.csv", 9)
			f.otherLoad("other").apply()
			f.remove("other/c.csv")
			must(f.t, os.Chtimes(f.path("a.csv"), time.Time{}, time.Now().Add(time.Minute)))
			f.wantPending(false)
		})},
		{"an appended table is replaced", loaded(func(f *fixture) {
			f.sql("INSERT INTO {table} (ID) VALUES (9)")
			f.Mode = load.Replace
			f.apply()
			f.wantIDs("1 2 3")
		})},
	})
}

func TestFieldsThatOnlyMayBeNull(t *testing.T) {
	t.Parallel()
	optionalInAvro := func(id *int64) string {
		schema, err := avro.Parse(`{"type": "record", "name": "r", "fields": [{"name": "id", "type": ["null", "long"]}]}`)
		must(t, err)
		var out bytes.Buffer
		w, err := ocf.NewWriter(&out, schema)
		must(t, err)
		must(t, w.Encode(map[string]*int64{"id": id}))
		must(t, w.Close())
		return out.String()
	}
	uncountedInParquet := func(id *int64) string {
		records, err := json.Marshal([]map[string]*int64{{"id": id}})
		must(t, err)
		schema := arrow.NewSchema([]arrow.Field{{Name: "id", Type: arrow.PrimitiveTypes.Int64, Nullable: true}}, nil)
		table, err := array.TableFromJSON(memory.DefaultAllocator, schema, []string{string(records)})
		must(t, err)
		var out bytes.Buffer
		must(t, pqarrow.WriteTable(table, &out, 1, parquet.NewWriterProperties(parquet.WithStats(false)), pqarrow.DefaultWriterProps()))
		return out.String()
	}
	var scenarios []scenario
	for suffix, save := range map[string]func(*int64) string{"avro": optionalInAvro, "parquet": uncountedInParquet} {
		keyed, unkeyed := save(new(int64(1))), save(nil)
		scenarios = append(scenarios, scenario{suffix, func(f *fixture) {
			f.Mode, f.Key = load.Merge, []string{"ID"}
			f.write("1."+suffix, keyed)
			f.create(infer.Request{})
			f.apply()
			f.write("2."+suffix, unkeyed)
			_, err := f.tryApply()
			wantError(f.t, err, "2."+suffix, "NULL")
			f.OnError = contract.SkipFile
			wantText(f.t, f.apply().Warnings.Error(), "2."+suffix, "left out")
			f.wantIDs("1")
		}}, scenario{suffix + " into a NOT NULL column", func(f *fixture) {
			f.write("1."+suffix, keyed)
			f.create(infer.Request{Settings: resolve.Settings{Overrides: map[string]resolve.Override{"ID": {Nullable: new(false)}}}})
			f.apply()
			f.write("2."+suffix, unkeyed)
			_, err := f.tryApply()
			wantError(f.t, err, "2."+suffix, "NULL")
			f.wantIDs("1")
		}})
	}
	runScenarios(t, scenarios)
}

func TestDeletionsOfDatesAndTimes(t *testing.T) {
	t.Parallel()
	const header = "id,at,op\n"
	deletedThenLate := func(deleted, late string, want ...string) func(f *fixture) {
		return func(f *fixture) {
			f.Mode, f.Key, f.OrderBy, f.DeleteWhen = load.Merge, []string{"ID"}, "AT", "OP = 'D'"
			f.write("1.csv", header+deleted+",5,D\n")
			f.create(infer.Request{})
			f.apply()
			f.write("2.csv", header+late+",4,late\n")
			f.apply()
			wantRows(f.t, f.rows("OP"), want...)
		}
	}
	runScenarios(t, []scenario{
		{"another microsecond", deletedThenLate("2031-01-01 10:00:00.000001", "2031-01-01 10:00:00.000002", "late")},
		{"another fraction of a time", deletedThenLate("10:00:00.1", "10:00:00.2", "late")},
		{"the same instant", deletedThenLate("2031-01-01T10:00:00+01:00", "2031-01-01T09:00:00Z")},
		{"dates are retyped as timestamps", func(f *fixture) {
			f.Mode, f.Key, f.OrderBy, f.DeleteWhen = load.Merge, []string{"ID"}, "AT", "OP = 'D'"
			f.write("1.csv", header+"2031-01-01,2031-02-05,D\n2031-01-02,2031-02-05,D\n")
			f.create(infer.Request{})
			f.apply()
			f.write("2.csv", header+"2031-01-01,2031-02-04 10:00:00,late\n2031-01-02 00:00:00,2031-02-05 10:00:00,again\n")
			f.infer(infer.Request{})
			for _, column := range []string{"ID", "AT"} {
				f.sql("ALTER TABLE {table} DROP COLUMN "+column, "ALTER TABLE {table} ADD COLUMN "+column+" TIMESTAMP_NTZ")
			}
			f.apply()
			wantRows(f.t, f.rows("OP"), "again")
		}},
	})
}

func TestMerge(t *testing.T) {
	t.Parallel()
	const header = "id,at,op\n"
	merged := func(story func(f *fixture)) func(f *fixture) {
		return func(f *fixture) {
			f.Mode, f.Key = load.Merge, []string{"id"}
			f.write("1.csv", header+"1,5,first\n2,5,first\n")
			f.create(infer.Request{})
			f.apply()
			story(f)
		}
	}
	runScenarios(t, []scenario{
		{"the last by path and row wins", merged(func(f *fixture) {
			f.write("2.csv", header+"3,9,early\n1,9,early\n")
			f.write("3.csv", "op,at,id\nearly,1,3\nlate,1,3\n")
			f.write("4.csv", header+"1,1,late\n")
			f.wantChanges(snowflake.Changes{Inserted: 1, Updated: 1})
			wantRows(f.t, f.rows("ID", "OP"), "1|late", "2|first", "3|late")
		})},
		{"the greatest order_by wins, whenever it came", merged(func(f *fixture) {
			f.OrderBy = "AT"
			f.write("2.csv", header+"1,4,old\n2,7,new\n2,6,old\n2,,old\n3,,new\n")
			f.wantChanges(snowflake.Changes{Inserted: 1, Updated: 1})
			wantRows(f.t, f.rows("ID", "OP"), "1|first", "2|new", "3|new")
		})},
		{"delete_when", merged(func(f *fixture) {
			f.OrderBy, f.DeleteWhen = "AT", "op = 'D' -- a tombstone"
			f.write("2.csv", header+"1,6,D\n2,4,D\n3,1,D\n4,1,D\n4,2,\n")
			f.wantChanges(snowflake.Changes{Inserted: 1, Deleted: 1})
			f.wantIDs("2 4")
		})},
		{"a late row does not bring back a deleted key", merged(func(f *fixture) {
			f.OrderBy, f.DeleteWhen = "AT", "OP = 'D'"
			f.write("2.csv", header+"1,7,D\n3,7,D\n4,7,D\n5,7,D\n")
			f.apply()
			f.write("3.csv", header+"1,6,late\n3,,late\n4,8,again\n5,7,again\n6,1,new\n")
			f.apply()
			f.wantIDs("2 4 5 6")

			f.sql("TRUNCATE TABLE {table}")
			f.remove("2.csv")
			f.apply()
			f.wantIDs("1 2 3 4 5 6")
		})},
		{"a deletion outlasts the key's retype", merged(func(f *fixture) {
			f.OrderBy, f.DeleteWhen = "AT", "OP = 'D'"
			f.write("2.csv", header+"1,7,D\n")
			f.apply()
			f.write("3.csv", header+"1,6,late\nx,6,new\n")
			f.infer(infer.Request{})
			f.sql("ALTER TABLE {table} RENAME COLUMN ID TO OLD", "ALTER TABLE {table} ADD COLUMN ID VARCHAR", "UPDATE {table} SET ID = OLD::VARCHAR")
			f.apply()
			wantRows(f.t, f.rows("ID", "OP"), "2|first", "x|new")
		})},
		{"a deletion outlasts the renaming of its columns", merged(func(f *fixture) {
			f.OrderBy, f.DeleteWhen = "AT", "OP = 'D'"
			f.write("2.csv", header+"1,7,D\n")
			f.apply()
			f.sql("ALTER TABLE {table} RENAME COLUMN ID TO CODE", "ALTER TABLE {table} RENAME COLUMN AT TO SEEN")
			f.Ref.Columns[0].Name, f.Ref.Columns[1].Name = "CODE", "SEEN"
			f.Key, f.OrderBy = []string{"CODE"}, "SEEN"
			_, err := f.tryApply()
			must(f.t, err)
			f.write("3.csv", header+"1,6,late\n3,6,new\n")
			f.apply()
			wantRows(f.t, f.rows("CODE", "OP"), "2|first", "3|new")
		})},
		{"a deletion does not hold for another key", merged(func(f *fixture) {
			f.OrderBy, f.DeleteWhen = "AT", "OP = 'D'"
			f.write("2.csv", header+"1,7,D\n")
			f.apply()
			f.Key = []string{"AT"}
			f.write("3.csv", header+"3,1,new\n")
			f.apply()
			f.wantIDs("2 3")
		})},
		{"deleting the last row is no truncation", merged(func(f *fixture) {
			f.DeleteWhen = "OP = 'D'"
			f.write("0.csv", header+"1,6,D\n2,6,D\n")
			f.apply()
			f.write("2.csv", header+"3,1,new\n")
			f.apply()
			f.wantIDs("3")
		})},
		{"a moved file is not merged again, but a changed one is", merged(func(f *fixture) {
			f.write("2.csv", header+"1,1,second\n")
			f.apply()
			f.move("1.csv", "done/1.csv")
			f.wantChanges(snowflake.Changes{})
			f.write("2.csv", header+"1,1,third\n")
			f.apply()
			wantRows(f.t, f.rows("ID", "OP"), "1|third", "2|first")
		})},
		{"a key of two columns", merged(func(f *fixture) {
			f.Key = []string{"ID", "AT"}
			f.write("2.csv", header+"1,5,second\n1,6,second\n")
			f.apply()
			wantRows(f.t, f.rows("ID", "AT", "OP"), "1|5|second", "1|6|second", "2|5|first")
		})},
		{"a null key is a misfit", merged(func(f *fixture) {
			f.write("2.csv", header+"3,1,new\n,1,new\n")
			f.wantStop("2.csv, line 3", "column ID", "part of the key")
			f.OnError = contract.Continue
			f.apply()
			f.wantIDs("1 2 3")
		})},
		{"repeated keys in the table", merged(func(f *fixture) {
			f.sql("INSERT INTO {table} (ID) VALUES (7351), (7351)")
			f.write("2.csv", header+"3,1,new\n")
			_, err := f.tryApply()
			wantError(f.t, err, "1 key in more than one row")
			wantPrivate(f.t, f, err.Error())
			f.wantIDs("1 2 7351 7351")
		})},
		{"an unknown column", merged(func(f *fixture) {
			f.OrderBy = "missing"
			f.wantStop(`order_by names "missing"`)
		})},
		{"JSON, and a column that takes its default", func(f *fixture) {
			f.Mode, f.Key = load.Merge, []string{"ID"}
			f.write("1.json", `{"id":1,"n":1,"tags":["a"]}`)
			f.infer(infer.Request{})
			f.sql("CREATE TABLE {table} (ID NUMBER, N NUMBER DEFAULT 7 NOT NULL, TAGS ARRAY)", "CREATE STAGE {stage}")
			f.Ref.Columns[1].NotNull, f.Ref.Columns[1].Defaulted = true, true
			f.write("2.json", `{"id":2,"tags":["b"]}`)
			f.apply()
			wantRows(f.t, f.rows("ID", "N", "TAGS[0]::VARCHAR"), "1|1|a", "2|7|b")
		}},
	})
}
