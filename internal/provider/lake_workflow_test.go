package provider_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

func TestAccWorkflowLake(t *testing.T) {
	t.Parallel()
	for _, from := range []string{"disk", "bucket"} {
		t.Run(from, func(t *testing.T) {
			t.Parallel()
			h := acctest.New(t)
			cli := h.Example("workflows/lake")
			if from == "bucket" {
				h.SandboxOnly()
				putFolder(t, h, os.DirFS(filepath.Join(h.Dir, "trips")), "s3://lake/trips/")
				cli.Env = append(cli.Env, "TF_VAR_bucket_url=s3://lake/trips/")
			}
			cli.Apply()
			expectViewRows(t, h, "TRIPS", "TRIP_ID FARE DATEADD(DAY,1,DAY) CITY",
				"1 12.50 2025-03-02 Oslo", "2 7.00 2025-03-02 São Paulo", "3 31.20 2025-03-03 Oslo", "4 9.90 2025-03-03 -")
		})
	}
}

func putFolder(t *testing.T, h *acctest.Harness, folder fs.FS, url string) {
	t.Helper()
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		h.PutObject(url+name, content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAccPipeFillsPartitionColumns(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.SandboxOnly()
	h.Write("sample/month=11/city=Oslo/1.json", `{"id":1}`)
	url := "s3://pipes/" + strings.ToLower(h.Schema) + "/"
	config := func(table string) string {
		return strings.Replace(pipedView("layout = \"variant\"\nstage = { url = \""+url+"\" }\n"+table, ""), "sample/*", "sample", 1)
	}
	const keepPath = `metadata_columns = { file_name = "SOURCE_FILE" }`
	cli := h.CLI(config(""))
	wantOutput(t, cli.Plan(1), keepPath, "allow_loss")
	cli.Configure(config(keepPath))
	cli.Expect(0, "apply", "-auto-approve")
	putOrder(h, url+"month=02/city=San%20Juan/", "2")
	putOrder(h, url+"month=12/city=__HIVE_DEFAULT_PARTITION__/", "3")
	putOrder(h, url+"month=12/city=S%C3%A3o/", "4")
	putOrder(h, url+"month=1.5/city=Oslo/", "5")
	putOrder(h, url, "6")
	putOrder(h, url+"month=abc/city=Oslo/", "7")
	h.PutObject(url+"month=1/city=Oslo/8.json", []byte(`{"id":8,"month":"May","city":"Lima"}`))
	h.Exec("ALTER PIPE {schema}.P REFRESH")
	h.Eventually("the pipe's rows", func() bool { return h.Count("T") >= 7 })
	expectViewRows(t, h, "V", "ID MONTH CITY", "2 2 San Juan", "3 12 -", "4 12 -", "5 - Oslo", "6 - -", "7 - Oslo", "8 - Lima")
	expectViewRows(t, h, "V WHERE SOURCE_FILE LIKE '%/month=abc/%'", "ID", "7")
}
