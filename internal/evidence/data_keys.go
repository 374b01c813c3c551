package evidence

import (
	"slices"
	"strings"
	"unicode"

	"terraform-provider-inferred/internal/startup"
)

// DataKeys returns the keys of an object that are data, and so must never become names,
// however few they are. The fields of a declared schema have no counts, and are never data.
func (n *Node) DataKeys() map[Key]bool {
	var data map[Key]bool
	add := func(field *Node) {
		if data == nil {
			data = map[Key]bool{}
		}
		data[field.Key] = true
	}
	for _, field := range n.Fields {
		if field.Count > 0 && isData(field.Key.Name) {
			add(field)
		}
	}
	for _, series := range n.numberedSeries() {
		for _, field := range series {
			add(field)
		}
	}
	return data
}

// isData recognises e-mail and web addresses, dates, long numbers and random ids. It leaves
// out years and the likes of customfield_10010, which people do use as names.
func isData(key string) bool {
	digits, letters := countDigitsAndLetters(key)
	switch {
	case strings.Index(key, "@") > 0 && strings.Contains(key, "."), strings.Contains(key, "://"):
		return true
	case digits == 0:
		return false
	case letters == 0:
		return digits >= digitsOfAnID
	}
	return isRandom(key) || FormOf([]byte(key)).Has(Date|Timestamp|ZonedTimestamp)
}

const digitsOfAnID = 5

func countDigitsAndLetters(key string) (digits, letters int) {
	for _, r := range key {
		switch {
		case unicode.IsDigit(r):
			digits++
		case unicode.IsLetter(r):
			letters++
		}
	}
	return digits, letters
}

var uuid = startup.Regexp(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24}`)

// isRandom reports whether a key holds a hash, or a long word that keeps changing between letters and digits.
func isRandom(key string) bool {
	const shortest, fewestChanges = 8, 4
	for word := range strings.FieldsFuncSeq(key, isWordBreak) {
		changes := 0
		for i := 1; i < len(word); i++ {
			if isASCIIDigit(word[i]) != isASCIIDigit(word[i-1]) {
				changes++
			}
		}
		if len(word) >= shortest && changes >= fewestChanges {
			return true
		}
	}
	return len(key) >= 24 && uuid().MatchString(key)
}

func isASCIIDigit(c byte) bool { return c >= '0' && c <= '9' }

// numberedSeries returns the groups of fields such as user17 and user93, whose keys differ
// only in their digits and never come twice. Names such as line1 and line2 do come again.
func (n *Node) numberedSeries() [][]*Node {
	const longSeries = 10
	objects := n.Count - n.Blanks
	if objects < 2 {
		return nil
	}
	byLetters := map[string][]*Node{}
	for _, field := range n.Fields {
		if strings.ContainsFunc(field.Key.Name, unicode.IsDigit) {
			letters := strings.Join(strings.FieldsFunc(field.Key.Name, unicode.IsDigit), "")
			byLetters[letters] = append(byLetters[letters], field)
		}
	}
	var found [][]*Node
	for _, series := range byLetters {
		if len(series) < 2 || slices.ContainsFunc(series, func(field *Node) bool { return field.Count != 1 }) {
			continue
		}
		digits, _ := countDigitsAndLetters(series[0].Key.Name)
		isLong := len(series) >= longSeries && objects >= longSeries
		if isLong || digits >= digitsOfAnID || len(series) == len(n.Fields) {
			found = append(found, series)
		}
	}
	return found
}
