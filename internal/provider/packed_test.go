package provider_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

func TestAccWorkbookExample(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	cli := h.Example("workflows/workbook")
	wantOutput(t, cli.Apply(), "rows_loaded = 3", `"SOLD_ON" = "DATE"`, `"POSTCODE" = "VARCHAR"`)
	if err := os.Rename(filepath.Join(h.Dir, "later", "2025-04.xlsx"), filepath.Join(h.Dir, "reports", "2025-04.xlsx")); err != nil {
		t.Fatal(err)
	}
	wantOutput(t, cli.Apply(), "rows_loaded = 4")
	wantSelected(t, h, "SELECT SOLD_ON::VARCHAR || ' ' || NVL(POSTCODE, '-') || ' ' || ITEM || ' ' || TOTAL::VARCHAR AS V FROM {schema}.SALES",
		"2025-03-04 02134 Bell 3.300000000", "2025-03-05 10001 Lamp, front 24.000000000",
		"2025-03-11 - Saddle 2501.000000000", "2025-04-01 00501 Pump 18.250000000")
}

// withMember returns an archive that has one more member than the one at path.
func withMember(t *testing.T, path, name, content string) []byte {
	t.Helper()
	earlier, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	packed := zipWith(t, earlier, name, content)
	if err := earlier.Close(); err != nil {
		t.Fatal(err)
	}
	return packed
}

// zipWith packs some files, and one more.
func zipWith(t *testing.T, earlier fs.FS, name, content string) []byte {
	t.Helper()
	var stored bytes.Buffer
	w := zip.NewWriter(&stored)
	copyErr := w.AddFS(earlier)
	member, err := w.Create(name)
	if err == nil {
		_, err = io.WriteString(member, content)
	}
	if err := errors.Join(copyErr, err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return stored.Bytes()
}

func TestAccZipExample(t *testing.T) {
	t.Parallel()
	const archive = "drops/week-10.zip"
	h := acctest.New(t)
	cli := h.Example("workflows/zip")
	wantOutput(t, cli.Apply(), `"METERS" = 2`, `"READINGS" = 3`)
	h.Write(archive, string(withMember(t, filepath.Join(h.Dir, archive), "readings/2025-03-05.csv", "meter,day,kwh\n012,2025-03-05,9\n")))
	wantOutput(t, cli.Apply(), `"METERS" = 2`, `"READINGS" = 4`)
	wantSelected(t, h, "SELECT METER || ' ' || SOURCE_FILE AS V FROM {schema}.READINGS",
		"007 "+archive+"/readings/2025-03-03.csv", "007 "+archive+"/readings/2025-03-04.csv",
		"012 "+archive+"/readings/2025-03-03.csv", "012 "+archive+"/readings/2025-03-05.csv")
}

func TestAccWorkbooksAndArchivesInABucket(t *testing.T) {
	t.Parallel()
	const examples = "../../examples/workflows/"
	h := acctest.New(t)
	h.SandboxOnly()
	march, marchErr := os.ReadFile(examples + "workbook/reports/2025-03.xlsx")
	april, aprilErr := os.ReadFile(examples + "workbook/later/2025-04.xlsx")
	if err := errors.Join(marchErr, aprilErr); err != nil {
		t.Fatal(err)
	}
	h.PutObject("s3://vendor/feed/a.xlsx", march)
	h.PutObject("s3://vendor/feed/b.zip", withMember(t, examples+"zip/drops/week-10.zip", "b.xlsx", string(april)))
	h.Exec("CREATE STAGE {schema}.FEED URL = 's3://vendor/feed/'")
	config := func(folder, stage string) string {
		return `
resource "inferred_table" "sales" {
  database = local.database
  schema   = local.schema
  name     = "SALES"
  files    = ["` + folder + `*.xlsx", "` + folder + `*.zip/*.xlsx"]
  format   = { type = "xlsx", sheet = "Sales" }
  stage    = ` + stage + `
}
resource "inferred_load" "sales" {
  table = inferred_table.sales.ref
  files = inferred_table.sales.files
}`
	}
	cli := h.CLI(config("s3://vendor/feed/", `{ url = "s3://vendor/feed/" }`))
	refused := cli.Expect(1, "apply", "-auto-approve")
	if !refused.Contains("it is an Excel workbook") || !refused.Contains("it is inside a zip archive") {
		t.Errorf("a load in place:\n%s", refused.Stderr)
	}
	cli.Configure(config("@${local.database}.${local.schema}.FEED/", `{ name = "UPLOADS" }`))
	cli.Apply()
	wantSelected(t, h, "SELECT ITEM AS V FROM {schema}.SALES", "Bell", "Lamp, front", "Pump", "Saddle")
}

func TestAccAWorkbookTakesAViewButNoPipe(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	cli := h.Example("workflows/workbook")
	h.Write("more.tf", `
resource "inferred_view" "sales" {
  name  = "SALES_VIEW"
  table = inferred_table.sales.ref
}`)
	cli.Apply()
	wantSelected(t, h, "SELECT POSTCODE AS V FROM {schema}.SALES_VIEW WHERE UNITS = 3", "02134")
	h.Write("more.tf", `
resource "inferred_pipe" "sales" {
  name       = "SALES_PIPE"
  table      = inferred_table.sales.ref
  allow_loss = true
}`)
	if plan := cli.Plan(1); !plan.Contains("because it is an Excel workbook") {
		t.Errorf("a pipe:\n%s", plan.Stderr)
	}
}
