package sqlgen

import (
	"slices"
	"strings"

	"terraform-provider-inferred/internal/catalog"
	"terraform-provider-inferred/internal/startup"
)

// sqlToken matches a comment, a string, a name or number, or a symbol.
var sqlToken = startup.Regexp(`(?s)--[^\n]*|//[^\n]*|/\*.*?\*/|'(?:[^'\\]|\\.|'')*'|\$\$.*?\$\$|"(?:[^"]|"")*"|[\w$]+|=>|::|\S`)

var (
	// beforeOperand lists the tokens after which a name is a column, and not a type, key or keyword.
	beforeOperand = strings.Fields(`( [ , + - * / % | = < > => AND OR NOT CASE WHEN THEN ELSE BETWEEN LIKE ILIKE RLIKE REGEXP FROM DISTINCT`)
	// takeDatePart lists the functions whose first argument is a word such as YEAR.
	takeDatePart = strings.Fields(`DATEADD DATEDIFF DATE_PART DATE_TRUNC EXTRACT TIMEADD TIMEDIFF TIMESTAMPADD TIMESTAMPDIFF`)
)

// inline returns the user's SQL with each column that it names replaced by that column's SQL.
func inline(sql string, columns map[string]string) string {
	spans := slices.DeleteFunc(sqlToken().FindAllStringIndex(sql, -1), func(span []int) bool { return isComment(sql[span[0]:span[1]]) })
	tokens := []string{"", "("} // so that each token has two before it, and one after
	for _, span := range spans {
		tokens = append(tokens, sql[span[0]:span[1]])
	}
	tokens = append(tokens, ")")

	var result strings.Builder
	copied := 0
	for i, span := range spans {
		earlier, previous, token, next := tokens[i], tokens[i+1], tokens[i+2], tokens[i+3]
		column, isColumn := columns[nameIn(token)]
		if isColumn && startsOperand(earlier, previous) && !followsKeyword(next) {
			result.WriteString(sql[copied:span[0]] + column)
			copied = span[1]
		}
	}
	return result.String() + sql[copied:]
}

func isComment(token string) bool {
	return strings.HasPrefix(token, "--") || strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*")
}

// nameIn returns the name that a token spells, or "".
func nameIn(token string) string {
	parts, err := catalog.SplitName(token)
	if err != nil || catalog.IsKeyword(token) {
		return ""
	}
	return parts[0]
}

func startsOperand(earlier, previous string) bool {
	switch previous {
	case "(":
		return !slices.Contains(takeDatePart, strings.ToUpper(earlier))
	case ":":
		return isString(earlier) // the value in {'key': VALUE}
	}
	return slices.Contains(beforeOperand, strings.ToUpper(previous))
}

// followsKeyword reports whether the word before a token is a function, an argument's name, or the type of a literal.
func followsKeyword(token string) bool { return token == "(" || token == "=>" || isString(token) }

func isString(token string) bool { return strings.HasPrefix(token, "'") }
