package contract

import (
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-inferred/internal/startup"
)

// OnError says what becomes of a file that does not fit, as Snowflake spells it. Besides
// the constants it may be SKIP_FILE_n or SKIP_FILE_n%.
type OnError string

// The main choices.
const (
	Abort    OnError = "ABORT_STATEMENT"
	Continue OnError = "CONTINUE"
	SkipFile OnError = "SKIP_FILE"
)

var onErrorSpelling = startup.Regexp(`^(ABORT_STATEMENT|CONTINUE|SKIP_FILE(_[1-9]\d{0,8}|_(100|[1-9]\d?)%)?)$`)

// ParseOnError reads our spellings and Snowflake's, in any case. The default is Abort.
func ParseOnError(text string) (OnError, error) {
	upper := strings.ToUpper(text)
	if upper == "" || upper == "ABORT" {
		return Abort, nil
	}
	if !onErrorSpelling().MatchString(upper) {
		return "", fmt.Errorf(`%q is not one of "abort", "continue", "skip_file", "skip_file_<rows>" and "skip_file_<percent>%%"`, text)
	}
	return OnError(upper), nil
}

// Tolerates reports whether a file with that many bad rows may still be loaded.
func (o OnError) Tolerates(bad, total int64) bool {
	text, percent := strings.CutSuffix(strings.TrimPrefix(string(o), string(SkipFile)+"_"), "%")
	limit, err := strconv.ParseInt(text, 10, 64)
	switch {
	case err != nil:
		return o == Continue
	case percent:
		return 100*bad <= limit*total
	default:
		return bad < limit
	}
}
