package sqlgen

import (
	"fmt"
	"strings"

	"terraform-provider-inferred/internal/startup"
)

// Terraform prints every line of a text that changes, so a statement with a line for each column would fill a plan.

// Abridged returns a long statement for a plan, with a comment in place of each run of columns that stay as they are.
func Abridged(statement string, stays func(line string) bool) string {
	const shortStatement, shortRun = 12, 2 // in lines
	lines := strings.Split(statement, "\n")
	if len(lines) <= shortStatement {
		return statement
	}
	var shown, run []string
	for _, line := range append(lines, "") {
		if strings.HasPrefix(line, indent) && stays(line) {
			run = append(run, line)
			continue
		}
		if len(run) > shortRun {
			run = []string{fmt.Sprintf("%s-- %d lines as before", indent, len(run))}
		}
		shown, run = append(append(shown, run...), line), nil
	}
	return strings.Join(shown[:len(shown)-1], "\n")
}

var tokenOrBreak = startup.Regexp(sqlToken().String() + `|\n *`)

// Folded returns a statement that lists several columns, and has no comments, on one line.
func Folded(statement string) string {
	if !strings.Contains(statement, ",\n"+indent) {
		return statement
	}
	return tokenOrBreak().ReplaceAllStringFunc(statement, func(token string) string {
		if strings.HasPrefix(token, "\n") {
			return " "
		}
		return token
	})
}
