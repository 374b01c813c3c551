package contract

import (
	"regexp"
	"strings"
)

var wildcards = strings.NewReplacer(`\*`, `.*`, `\?`, `.`)

// Wildcard compiles a user's pattern: * is any text and ? any character, in any letter case.
func Wildcard(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?is)^` + wildcards.Replace(regexp.QuoteMeta(pattern)) + `$`)
}

// Spellings returns the ways in which a user may write a path: with and without its steps into arrays.
func (p Path) Spellings() []string {
	text := p.String()
	return []string{text, strings.ReplaceAll(text, "[*]", "")}
}

// WildcardOfWords compiles a pattern for names in Snake, whatever breaks their words: *EMAIL* matches
// WORK_E_MAIL. Each part must start a word, so *SSN* does not match CLASS_NAME.
func WildcardOfWords(pattern string) *regexp.Regexp {
	if strings.Contains(pattern, "?") { // its author has said how it is spelt
		return Wildcard(pattern)
	}
	parts := strings.Split(pattern, "*")
	for i, part := range parts {
		parts[i] = wordsExpression(part, i > 0)
	}
	return regexp.MustCompile(`^` + strings.Join(parts, `.*`) + `$`)
}

// wordsExpression keeps a break at either end of the text, so that *_ID does not match ID.
func wordsExpression(text string, followsWildcard bool) string {
	if text == "" {
		return ""
	}
	runes := []rune(text)
	var start, end string
	if !isWordRune(runes[0]) {
		start = "_"
	} else if followsWildcard {
		start = `(^|_)`
	}
	if !isWordRune(runes[len(runes)-1]) {
		end = "_"
	}
	return start + strings.Join(strings.Split(Bare(text), ""), "_?") + end
}
