package feeds

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"terraform-provider-inferred/internal/startup"
)

// pieceKind says whether a piece of a name differs from one file of a feed to the next.
type pieceKind uint8

const (
	separator pieceKind = iota
	word
	number   // a date, a time or a sequence number
	randomID // a UUID or a hash
	label    // a month, a weekday or a letter that counts files
)

type piece struct {
	text string
	kind pieceKind
}

func (p piece) varies() bool { return p.kind >= number }

// name is the name of a folder, or of a file without its ending, in pieces.
type name []piece

var (
	uuidStart   = startup.Regexp(`^[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)
	clock       = startup.Regexp(`^\d+(T\d+)?Z?$`)
	hash        = startup.Regexp(`^[[:xdigit:]-]{8,}$`)
	mixed       = startup.Regexp(`(\d+[A-Za-z]+.*){3}|^[0-9A-HJKMNP-TV-Z]{26}$`)
	calendar    = startup.Regexp(`(?i)^(january|february|march|april|june|july|august|september|october|november|december|(mon|tues|wednes|thurs|fri|satur|sun)day|q[1-4]|w\d\d|c\d\d\d)$`)
	shortMonth  = startup.Regexp(`(?i)^\d*(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\d*$`)
	gluedNumber = startup.Regexp(`^(\pL+)(\d{3,}(?:T\d+Z?)?)$`)
	gluedLast   = startup.Regexp(`^(\pL{4,})(\d+)$`)
	// placedID ends in an id that may look like a word: that of an Athena or Trino query, or of an AWS log file.
	placedID = startup.Regexp(`^\d{8}_\d{6}_\d{5}_[a-z\d]{5}[_-]|^\d{12}_.*_\d{8}T\d{4}Z_.+`)
)

func parseName(text string) name {
	var n name
	texts := split(text)
	idAt := len(split(strings.TrimRight(placedID().FindString(text), "_-"))) - 1
	for i, part := range texts {
		kind := kindOf(part)
		if i == idAt {
			kind = randomID
		}
		if kind != word {
			n = append(n, piece{part, kind})
			continue
		}
		glued := gluedNumberIn(part, i == len(texts)-1)
		switch {
		case len(text) == 1, shortMonth().MatchString(part) && isDated(texts, i):
			n = append(n, piece{part, label})
		case glued != nil:
			n = append(n, piece{glued[1], word}, piece{glued[2], number})
		default:
			n = append(n, piece{part, word})
		}
	}
	return n
}

// gluedNumberIn finds the number in orders0001, and in a last orders2, but not in v2 or s3.
func gluedNumberIn(text string, isLast bool) []string {
	if !hasDigit(text) {
		return nil
	}
	glued := gluedNumber().FindStringSubmatch(text)
	if glued == nil && isLast {
		return gluedLast().FindStringSubmatch(text)
	}
	return glued
}

// split cuts a name where letters and digits meet anything else, but keeps a UUID whole.
func split(text string) (parts []string) {
	for text != "" {
		first, _ := utf8.DecodeRuneInString(text)
		end := strings.IndexFunc(text, func(r rune) bool { return isAlphanumeric(r) != isAlphanumeric(first) })
		switch {
		case end < 0:
			end = len(text)
		case end == 8:
			end = max(end, len(uuidStart().FindString(text)))
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
	return parts
}

func kindOf(text string) pieceKind {
	switch {
	case !strings.ContainsFunc(text, isAlphanumeric):
		return separator
	case strings.Trim(text, digits) == "", text[0] <= '9' && clock().MatchString(text):
		return number
	case hasDigit(text) && hash().MatchString(text), len(text) >= 12 && mixed().MatchString(text):
		return randomID
	case calendar().MatchString(text):
		return label
	}
	return word
}

func isAlphanumeric(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

const digits = "0123456789"

func hasDigit(text string) bool { return strings.ContainsAny(text, digits) }

// isDated reports whether a short month stands alone, or has a number at its side.
func isDated(texts []string, i int) bool {
	return len(texts) == 1 || hasDigit(strings.Join(texts[max(i-2, 0):min(i+3, len(texts))], ""))
}

// genericWords say nothing of what a file holds. Spark, Hive, Snowflake's unload and people use them.
var genericWords = strings.Fields("part data file output out chunk batch export extract dump snapshot shard run tid copy latest current r m")

// stem is what is left of a name without all that varies. It is empty if that says nothing.
func (n name) stem() string {
	var words []string
	telling := false
	for _, p := range n {
		if p.kind == word {
			words = append(words, p.text)
			telling = telling || !slices.Contains(genericWords, strings.ToLower(p.text))
		}
	}
	if !telling {
		return ""
	}
	return strings.Join(words, "_")
}

// isPartition reports whether a folder of this name has siblings with more of the same files:
// 2031, 2031-03-14, run_17 and orders_20310314 have, and store_12 has not.
func (n name) isPartition() bool {
	const shortestDate = 6
	varying := 0
	for _, p := range n {
		if p.varies() {
			varying += len(p.text)
		}
	}
	return varying >= shortestDate || varying > 0 && n.stem() == ""
}

func (n name) isShortLabel() bool { return len(n) == 1 && n[0].kind == label && len(n[0].text) <= 3 }

// template returns a glob for the name with any values in place of those that vary. A run of
// numbers keeps a digit at each end, so that orders_1 takes in neither orders_items_1 nor orders_1_items.
func (n name) template() string {
	var glob strings.Builder
	for i := 0; i < len(n); i++ {
		if !n[i].varies() {
			glob.WriteString(escape(n[i].text))
			continue
		}
		first := n[i]
		for next := i + 1; next < len(n) && n[next].kind != word; next++ {
			if n[next].varies() {
				i = next
			}
		}
		glob.WriteString(runGlob(first, n[i]))
	}
	return glob.String()
}

const digit = "[0-9]"

func runGlob(first, last piece) string {
	endsInDigit := last.kind == number && !strings.HasSuffix(last.text, "Z")
	switch {
	case first.kind == number && endsInDigit:
		return "{" + digit + "," + digit + "*" + digit + "}"
	case first.kind == number:
		return digit + "*"
	case endsInDigit:
		return "*" + digit
	}
	return "*"
}

// shape returns a glob for the name with other values of the same width.
func (n name) shape() string {
	var glob strings.Builder
	for _, p := range n {
		switch p.kind {
		case number:
			for _, r := range p.text {
				if unicode.IsDigit(r) {
					glob.WriteString(digit)
				} else {
					glob.WriteRune(r)
				}
			}
		case randomID:
			glob.WriteString(strings.Repeat("?", len(p.text)))
		default:
			glob.WriteString(escape(p.text))
		}
	}
	return glob.String()
}

// A class escapes on Windows too, which a backslash does not. Braces are read before classes.
var escaper = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", `\{`, "}", `\}`, `\`, `[\\]`)

func escape(text string) string { return escaper.Replace(text) }
