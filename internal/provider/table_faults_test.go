package provider_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-inferred/internal/acctest"
)

// Package reconcile cuts every kind of change at every statement. These tests show
// that Terraform's state comes through a few of those cuts.

func TestAccTableOutlastsRefusedStatements(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("data/1.csv", ordersCSV)
	cli := h.CLI(ordersTable(ordersFiles))
	failThenFinish := func(statement int) {
		t.Helper()
		h.FailAt(statement)
		wantOutput(t, cli.Expect(1, "apply", "-auto-approve"), "the next apply goes on from there")
		wantOutput(t, cli.Expect(0, "apply", "-auto-approve"), "complete!")
	}
	failThenFinish(3)
	h.Exec("INSERT INTO {schema}.ORDERS VALUES (1, 5, 'first')")

	h.Write("data/2.csv", "id,qty\n3,1.5\n")
	renamed := ordersTable(ordersFiles, `retype_columns = ["QTY"]`, "deletion_protection = false")
	cli.Configure(strings.Replace(renamed, `"ORDERS"`, `"SALES"`, 1))
	failThenFinish(8) // the stage and format are renamed, and the retype is between its renames
	if rows := h.Query("SELECT ID FROM {schema}.SALES WHERE QTY = 5"); len(rows) != 1 {
		t.Error("the row was lost")
	}
	cli.Plan(0)

	cli.Configure("")
	failThenFinish(2)
	cli.Plan(0)
}

func TestAccTableIsDestroyedInSpiteOfAMisfit(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("data/1.csv", ordersCSV)
	cli := h.CLI(ordersTable(ordersFiles))
	cli.Expect(0, "apply", "-auto-approve")
	h.Write("data/2.csv", "id,qty\n3,1.5\n")
	cli.Configure(ordersTable(ordersFiles, "deletion_protection = false"))
	cli.Expect(0, "apply", "-auto-approve", "-refresh=false")
	wantOutput(t, cli.Expect(1, "destroy", "-auto-approve"), "add -refresh=false")
	wantOutput(t, cli.Expect(0, "destroy", "-auto-approve", "-refresh=false"), "1 destroyed")
}

// startUntil starts an apply, and returns once the sandbox has received a statement with that text.
func startUntil(h *acctest.Harness, cli *acctest.CLI, text string) *acctest.Process {
	h.NewStatements()
	apply := cli.Start("apply", "-auto-approve")
	h.Eventually(text, func() bool {
		return slices.ContainsFunc(h.NewStatements(), func(sql string) bool { return strings.Contains(sql, text) })
	})
	return apply
}

func TestAccTableOutlastsKills(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("data/1.csv", ordersCSV)
	cli := h.CLI(ordersTable(ordersFiles))
	h.Latency(40 * time.Millisecond)
	startUntil(h, cli, "CREATE TABLE").Kill()
	h.Eventually("the table", func() bool { return len(h.Query("SHOW TABLES IN SCHEMA {schema}")) == 1 })
	cli.Expect(0, "apply", "-auto-approve")
	h.Exec("INSERT INTO {schema}.ORDERS VALUES (1, 5, 'first')")

	h.Write("data/2.csv", "id,qty\n3,1.5\n")
	cli.Configure(ordersTable(ordersFiles, `retype_columns = ["QTY"]`))
	interrupted := startUntil(h, cli, "ADD COLUMN")
	interrupted.Interrupt()
	if result := interrupted.Wait(); result.Code == 0 {
		t.Error("the apply ignored an interrupt")
	}
	startUntil(h, cli, `TO "QTY__OLD"`).Kill()
	cli.Apply()
	if rows := h.Query("SELECT ID FROM {schema}.ORDERS WHERE QTY = 5 AND QTY__OLD = 5"); len(rows) != 1 {
		t.Error("the row was lost")
	}
}

func TestAccTableHonoursTimeouts(t *testing.T) {
	t.Parallel()
	h := acctest.New(t)
	h.Write("data/1.csv", ordersCSV)
	cli := h.CLI(ordersTable(ordersFiles, `timeouts = { create = "100ms" }`))
	h.Latency(40 * time.Millisecond)
	wantOutput(t, cli.Expect(1, "apply", "-auto-approve"), "The time ran out")
	cli.Configure(ordersTable(ordersFiles))
	cli.Apply()
}

func TestAccTableRacingAppliesLoseNothing(t *testing.T) {
	h, cli := appliedOrders(t)
	h.Write("data/2.csv", "id,qty,coupon\n3,1.5,SPRING\n")
	cli.Configure(ordersTable(ordersFiles, `retype_columns = ["QTY"]`))
	h.Write("other.tfstate", readState(t, cli))
	h.Latency(10 * time.Millisecond)
	other := cli.Start("apply", "-auto-approve", "-state", "other.tfstate")
	cli.Run("apply", "-auto-approve") // either may fail
	other.Wait()
	cli.Apply()
	if rows := h.Query("SELECT ID FROM {schema}.ORDERS WHERE QTY IN (5, 7) AND NOTE IS NOT NULL AND COUPON IS NULL"); len(rows) != 2 {
		t.Errorf("%d rows kept their values, want 2", len(rows))
	}
}
