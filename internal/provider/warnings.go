package provider

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/finding"
)

// saidWarnings remembers what this run has said of each table's files, since a table and its
// loads read the same ones, and a load reads them again as it applies.
type saidWarnings struct {
	texts sync.Map
	// firstTables has the table that first had each set of problems.
	firstTables sync.Map
}

type saidWarning struct {
	table catalog.ObjectName
	text  string
}

// byTable says a table's warnings. A load that meets the same problem, in any file, does not repeat it.
// Tables with the problems of an earlier one share a summary, so that Terraform prints one and counts the rest.
func (s *saidWarnings) byTable(table catalog.ObjectName, warnings finding.List, diags *diag.Diagnostics) {
	if len(warnings) == 0 {
		return
	}
	var problems strings.Builder
	for _, warning := range warnings {
		s.texts.Store(saidWarning{table, warning.Problem}, true)
		fmt.Fprintln(&problems, warning.Column, warning.Problem)
	}
	first, _ := s.firstTables.LoadOrStore(problems.String(), table)
	if first == table {
		warnAbout(table, warnings.Grouped(), diags)
		return
	}
	diags.AddWarning(fmt.Sprintf("More tables have the warnings of %s", first), listWarnings(warnings.Grouped()))
}

func warnAbout(table catalog.ObjectName, warnings []string, diags *diag.Diagnostics) {
	if len(warnings) > 0 {
		diags.AddWarning("Check "+table.String(), listWarnings(warnings))
	}
}

func listWarnings(warnings []string) string {
	var text strings.Builder
	for _, warning := range warnings {
		text.WriteString(warning + "\n")
		if strings.Contains(warning, "\n") {
			text.WriteString("\n") // sets a snippet or a list off from the next warning
		}
	}
	return strings.TrimSpace(text.String())
}

// byLoad notes a load's warnings, and returns those that are news.
func (s *saidWarnings) byLoad(table catalog.ObjectName, warnings finding.List) finding.List {
	return slices.DeleteFunc(slices.Clone(warnings), func(warning finding.Finding) bool {
		_, byTable := s.texts.Load(saidWarning{table, warning.Problem})
		_, byLoad := s.texts.LoadOrStore(saidWarning{table, warning.Error()}, true)
		return byTable || byLoad
	})
}
