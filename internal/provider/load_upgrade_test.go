package provider_test

import (
	"os"
	"path/filepath"
	"testing"

	"terraform-provider-inferred/internal/acctest"
)

const loadsOfFirstRelease = "testdata/v0.1.0-loads"

func TestAccUpgradedLoadsRepeatNothing(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, loadsOfFirstRelease)
	h := cli.Harness()
	move := func(from, to string) {
		if err := os.Rename(filepath.Join(h.Dir, from), filepath.Join(h.Dir, to)); err != nil {
			t.Fatal(err)
		}
	}
	h.Write("east/new.csv", "id,note\n8,text\n")
	h.PutObject("s3://lake/in/a/3.csv", []byte("id,note\n3,text\n"))
	cli.Apply()
	h.Write("west/new.csv", "id,note\n9,text\n")
	h.PutObject("s3://lake/in/b/4.csv", []byte("id,note\n4,text\n"))
	cli.Apply()
	wantSelected(t, h, "SELECT ID AS V FROM {schema}.LAKE", "1", "2", "3", "4")

	// Every file is in the ledger by now, the archived one too, so state is no longer needed.
	move("archive/archived.csv.gz", "east/archived.csv.gz")
	move("east/packed.csv.gz", "west/packed.csv.gz")
	cli.Expect(0, "state", "rm", "inferred_load.east", "inferred_load.west", "inferred_load.by_url", "inferred_load.by_stage")
	cli.Apply()
	wantSelected(t, h, "SELECT ID AS V FROM {schema}.SALES", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	wantSelected(t, h, "SELECT ID AS V FROM {schema}.LAKE", "1", "2", "3", "4")
}

func TestAccUpgradedObjectIsKnownOnceItHasGrown(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, loadsOfFirstRelease)
	h := cli.Harness()
	loaded, err := os.ReadFile(loadsOfFirstRelease + "/sandbox/buckets/lake/in/a/1.csv")
	if err != nil {
		t.Fatal(err)
	}
	h.PutObject("s3://lake/in/a/3.csv", []byte("id,note\n3,text\n"))
	cli.Apply()
	h.Exec("REMOVE @{schema}.LAKE_STAGE/a/1.csv")
	h.PutObject("s3://lake/in/a/grown.csv", append(loaded, "5,text\n"...))
	wantOutput(t, cli.Expect(1, "apply", "-auto-approve"), "grown.csv: it is a loaded file, moved and changed")
}

func TestAccUpgradeWithoutStateStops(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, loadsOfFirstRelease)
	cli.Expect(0, "state", "rm", "inferred_load.east", "inferred_load.by_stage")
	wantOutput(t, cli.Expect(1, "apply", "-auto-approve"), "east/packed.csv.gz: it may already be", "b/2.csv: it may already be", "on_uncertain")
	wantSelected(t, cli.Harness(), "SELECT COUNT(*) AS V FROM {schema}.SALES", "7")
}

func TestAccUpgradeAfterATruncation(t *testing.T) {
	t.Parallel()
	cli := acctest.Resume(t, loadsOfFirstRelease)
	cli.Harness().Exec("TRUNCATE TABLE {schema}.SALES")
	cli.Apply()
	wantSelected(t, cli.Harness(), "SELECT ID AS V FROM {schema}.SALES", "1", "1", "2", "4", "6", "7")
}
