package external

import (
	"regexp"
	"strings"

	"terraform-provider-inferred/internal/startup"
)

// visibleName leaves out hidden files and the likes of _SUCCESS and _temporary.
const visibleName = `[^._/][^/]*`

var globToken = startup.Regexp(`(?s)\*\*/|\*\*$|\*+|\\.|\[(?:\\.|[^\]])+\]|\{,|.`)

// globExpression turns a glob into a regular expression in the syntax that POSIX, Java and Go share.
func globExpression(glob string) string {
	var expression strings.Builder
	var closers []string
	for _, at := range globToken().FindAllStringIndex(glob, -1) {
		token := glob[at[0]:at[1]]
		startsName := at[0] == 0 || glob[at[0]-1] == '/'
		part := regexp.QuoteMeta(token)
		switch {
		case token[0] == '*':
			part = starExpression(token, startsName, glob[at[1]:])
		case token == "?":
			part = "[^/]"
		case token == "{":
			part, closers = "(", append(closers, ")")
		case token == "{,":
			part, closers = "(", append(closers, ")?")
		case token == "," && len(closers) > 0:
			part = "|"
		case token == "}" && len(closers) > 0:
			part, closers = closers[len(closers)-1], closers[:len(closers)-1]
		case token[0] == '\\':
			part = regexp.QuoteMeta(token[1:])
		case token[0] == '[' && len(token) > 2:
			part = classExpression(token[1 : len(token)-1])
		}
		expression.WriteString(part)
	}
	return expression.String()
}

func starExpression(token string, startsName bool, rest string) string {
	const folders = "(" + visibleName + "/)*"
	switch {
	case !startsName && token == "**/":
		return "[^/]*/"
	case !startsName:
		return "[^/]*"
	case token == "**/":
		return folders
	case token == "**" && rest == "":
		return folders + visibleName
	case rest == "" || rest[0] == '/' || rest[0] == '.':
		return visibleName
	}
	return "(" + visibleName + ")?"
}

func classExpression(members string) string {
	switch {
	case len(members) == 1:
		return regexp.QuoteMeta(members)
	case members[0] == '!' || members[0] == '^':
		return "[^/" + members[1:] + "]"
	}
	return "[" + members + "]"
}
