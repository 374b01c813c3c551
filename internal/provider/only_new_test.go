package provider_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"terraform-provider-inferred/internal/acctest"
)

func wantFetched(t *testing.T, fetched map[string]int64, want ...string) {
	t.Helper()
	if got := slices.Sorted(maps.Keys(fetched)); !slices.Equal(got, want) {
		t.Errorf("fetched %v, want %v", got, want)
	}
}

func tableAndLoad(files, stage string) string {
	return fmt.Sprintf(`
resource "inferred_table" "t" {
  database = local.database
  schema   = local.schema
  name     = "T"
  files    = [%[1]q]
  stage    = %[2]s
}

resource "inferred_load" "t" {
  table = inferred_table.t.ref
  files = [%[1]q]
}`, files, stage)
}

func TestAccAPlanReadsOnlyNewFiles(t *testing.T) {
	t.Parallel()
	const applied, bucket = 60, "s3://daily/feed/"
	for name, config := range map[string]string{
		"uploaded":        tableAndLoad(bucket, "{}"),
		"in place":        tableAndLoad(bucket, `{ url = "`+bucket+`" }`),
		"through a stage": tableAndLoad("@${local.database}.${local.schema}.FEED", `{ url = "`+bucket+`" }`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			for day := range applied {
				h.PutObject(fmt.Sprintf("%sold%d.csv", bucket, day), fmt.Appendf(nil, "id,note\n%d,x\n", day))
			}
			h.Exec("CREATE STAGE {schema}.FEED URL = '" + bucket + "'")
			cli := h.CLI(config)
			fetched := cli.WatchFetches()
			cli.Expect(0, "apply", "-auto-approve")
			read := func() string { return strings.Join(slices.AppendSeq(h.NewStatements(), maps.Keys(fetched())), "\n") }
			if first := read(); !strings.Contains(first, "old7.csv") {
				t.Fatalf("the first apply's reading went unseen:\n%s", first)
			}

			h.PutObject(bucket+"new.csv", []byte("id,note\n99,y\n"))
			cli.Plan(2)
			if second := read(); !strings.Contains(second, "new.csv") || strings.Contains(second, "old") {
				t.Errorf("the plan did not read just the new file:\n%s", second)
			}
		})
	}
}

const noisyRowCount = 30_000

// noisyRows returns a CSV file that compresses poorly.
func noisyRows(seed uint64) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(seed, 0))
	text.WriteString("id,note\n")
	for row := range noisyRowCount {
		fmt.Fprintf(&text, "%d,n%x%x\n", row, random.Uint64(), random.Uint64())
	}
	return text.String()
}

func gzipOf(t *testing.T, content string) []byte {
	var stored bytes.Buffer
	w := gzip.NewWriter(&stored)
	_, err := io.WriteString(w, content)
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return stored.Bytes()
}

func zipOf(t *testing.T, content string) []byte {
	return zipWith(t, fstest.MapFS{}, "rows.csv", content)
}

func TestAccAnApplyFetchesAnObjectOnceInEachProcess(t *testing.T) {
	t.Parallel()
	const bucket = "s3://large/feed/"
	const processes = 2 // one plans, and one applies
	h := acctest.New(t)
	h.SandboxOnly()
	cli := h.CLI(tableAndLoad(bucket, "{}"))
	fetched := cli.WatchFetches()
	for day := range uint64(2) {
		objects := map[string][]byte{
			fmt.Sprint(day, "-plain.csv"):    []byte(noisyRows(day)),
			fmt.Sprint(day, "-titled.csv"):   []byte("Daily report\n\n" + noisyRows(10+day)),
			fmt.Sprint(day, "-small.csv.gz"): gzipOf(t, noisyRows(20+day)),
			fmt.Sprint(day, "-packed.zip"):   zipOf(t, noisyRows(30+day)),
		}
		for name, content := range objects {
			h.PutObject(bucket+name, content)
		}
		cli.Expect(0, "apply", "-auto-approve")
		got := fetched()
		wantFetched(t, got, slices.Sorted(maps.Keys(objects))...)
		for name, content := range objects {
			// The allowance is for the end of an archive, which is fetched with its directory.
			if times := float64(got[name]) / float64(len(content)); times > 1.15*processes {
				t.Errorf("%s was fetched %.1f times", name, times)
			}
		}
	}
	if got := h.Count("T"); got != 8*noisyRowCount {
		t.Errorf("the table has %d rows", got)
	}
}

func TestAccAPlanOpensOnlyNewArchives(t *testing.T) {
	t.Parallel()
	const bucket = "s3://zips/feed/"
	h := acctest.New(t)
	h.SandboxOnly()
	h.PutObject(bucket+"1.zip", zipOf(t, "id,note\n1,a\n"))
	h.PutObject(bucket+"2.zip", zipOf(t, "id,note\n2,b\n"))
	cli := h.CLI(tableAndLoad(bucket, "{}"))
	fetched := cli.WatchFetches()
	cli.Expect(0, "apply", "-auto-approve")
	wantFetched(t, fetched(), "1.zip", "2.zip")

	h.PutObject(bucket+"3.zip", zipOf(t, "id,note,more\n3,c,x\n"))
	cli.Expect(0, "apply", "-auto-approve")
	wantFetched(t, fetched(), "3.zip")
	cli.Plan(0)
	wantFetched(t, fetched())
	wantSelected(t, h, "SELECT NOTE AS V FROM {schema}.T", "a", "b", "c")

	h.PutObject(bucket+"2.zip", zipOf(t, "id,note\n2,B\n"))
	if plan := cli.Plan(1); !plan.Contains("2.zip/rows.csv: it has changed since it was loaded") {
		t.Errorf("a changed archive:\n%s", plan.Stderr)
	}
	wantFetched(t, fetched(), "2.zip")
}

func TestAccAPlanDoesNotReadWhatIsSetAside(t *testing.T) {
	t.Parallel()
	const bucket = "s3://misfits/feed/"
	for _, onError := range []string{"skip_file", "continue"} {
		t.Run(onError, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			h.SandboxOnly()
			h.PutObject(bucket+"1.csv", []byte("id,note\n1,a\n"))
			cli := h.CLI(tableAndLoad(bucket, "{}\n  on_error = \""+onError+"\""))
			fetched := cli.WatchFetches()
			cli.Expect(0, "apply", "-auto-approve")
			h.PutObject(bucket+"misfit.csv", []byte("id,note\ntwo,b\n"))
			h.PutObject(bucket+"damaged.zip", []byte("PK\x03\x04 cut off"))
			cli.Expect(0, "apply", "-auto-approve")
			fetched()

			h.PutObject(bucket+"3.csv", []byte("id,note\n3,c\n"))
			cli.Expect(0, "apply", "-auto-approve")
			if plan := cli.Plan(0); !plan.Contains("misfit.csv") || !plan.Contains("damaged.zip") {
				t.Errorf("the plan does not name the files:\n%s", plan.Stdout)
			}
			wantFetched(t, fetched(), "3.csv")

			// With another contract they may fit.
			h.PutObject(bucket+"4.csv", []byte("id,note,more\n4,d,x\n"))
			cli.Expect(0, "apply", "-auto-approve")
			wantFetched(t, fetched(), "4.csv", "damaged.zip", "misfit.csv")

			h.PutObject(bucket+"misfit.csv", []byte("id,note,more\n2,b,y\n"))
			cli.Apply()
			wantFetched(t, fetched(), "misfit.csv")
			wantSelected(t, h, "SELECT NOTE || NVL(MORE, '') AS V FROM {schema}.T", "a", "by", "c", "dx")
		})
	}
}
