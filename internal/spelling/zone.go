package spelling

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"terraform-provider-inferred/internal/startup"
)

// zoneOffsets holds the names that may stand in place of an offset.
var zoneOffsets = map[string]string{
	"Z": "+00:00", "UTC": "+00:00", "GMT": "+00:00",
	"WET": "+00:00", "WEST": "+01:00", "CET": "+01:00", "CEST": "+02:00", "EET": "+02:00", "EEST": "+03:00",
	"SAST": "+02:00", "HKT": "+08:00", "SGT": "+08:00", "JST": "+09:00", "KST": "+09:00",
	"AWST": "+08:00", "ACST": "+09:30", "ACDT": "+10:30", "AEST": "+10:00", "AEDT": "+11:00", "NZST": "+12:00", "NZDT": "+13:00",
	"EST": "-05:00", "EDT": "-04:00", "CDT": "-05:00", "MST": "-07:00", "MDT": "-06:00", "PST": "-08:00", "PDT": "-07:00",
	"AKST": "-09:00", "AKDT": "-08:00", "HST": "-10:00", "BRT": "-03:00",
}

// sharedZones are the names that several zones have. A format must say which, as in CST=-06:00.
var sharedZones = map[string][]string{
	"CST": {"-06:00", "+08:00"},
	"IST": {"+05:30", "+01:00", "+02:00"},
	"BST": {"+01:00", "+06:00"},
	"AST": {"-04:00", "+03:00"},
}

var zoneWords = slices.Concat(slices.Sorted(maps.Keys(zoneOffsets)), slices.Sorted(maps.Keys(sharedZones)))

var (
	quotedZone = startup.Regexp(`"([A-Z]+)(=([-+]\d\d:\d\d))?"`)
	givenZone  = startup.Regexp(`([A-Z]{3})=[-+](0\d|1[0-4]):[0-5]\d`)
)

// NamedZone is the name that a format has in place of an offset.
type NamedZone struct {
	// Name is empty if the format has none, and Offset if several zones share it.
	Name, Offset string
	// Element is how the format spells it.
	Element string
}

// ZoneOf returns the zone that a format names.
func ZoneOf(format string) NamedZone {
	if strings.Contains(format, "TZ") {
		return NamedZone{} // as in GMT+1, where the offset decides
	}
	for _, match := range quotedZone().FindAllStringSubmatch(format, -1) {
		if name := match[1]; slices.Contains(zoneWords, name) {
			return NamedZone{Name: name, Offset: cmp.Or(match[3], zoneOffsets[name]), Element: match[0]}
		}
	}
	return NamedZone{}
}

// Meanings lists the formats that would each settle a shared name.
func (z NamedZone) Meanings() []string {
	var meanings []string
	for _, offset := range sharedZones[z.Name] {
		meanings = append(meanings, z.Name+"="+offset)
	}
	return meanings
}

// WithZone settles a shared name by the first of the other formats that gives its offset.
func WithZone(format string, others []string) (settled string, ok bool) {
	zone := ZoneOf(format)
	if zone.Name == "" || zone.Offset != "" {
		return format, true
	}
	for _, given := range givenZone().FindAllStringSubmatch(strings.Join(others, " "), -1) {
		if given[1] == zone.Name {
			return strings.Replace(format, zone.Element, `"`+given[0]+`"`, 1), true
		}
	}
	return format, false
}
