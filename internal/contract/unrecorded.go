package contract

import (
	"cmp"
	"maps"
	"slices"
)

// unrecorded is what the first version did not note about a table's files. It changes no
// column, but new pipes and views must know it.
type unrecorded struct {
	Rewrite string `json:"rewrite,omitempty"`
	// These hold keys of Contract.readings.
	ZoneAdded []string `json:"zone_added,omitempty"`
	Exponents []string `json:"exponents,omitempty"`
}

// WithUnrecorded adds what a new look at the same files has found to a ref of the first version, which stays one.
func WithUnrecorded(version1 string, found Contract) string {
	ref, err := DecodeRef(version1)
	if err != nil {
		return version1
	}
	var u unrecorded
	if ref.Dialect.Rewrite == "" {
		u.Rewrite = found.Dialect.Rewrite
	}
	known, now := ref.readings(), found.readings()
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if known[key] == nil {
			continue
		}
		if now[key].ZoneAdded && !known[key].ZoneAdded {
			u.ZoneAdded = append(u.ZoneAdded, key)
		}
		if now[key].Exponents && !known[key].Exponents {
			u.Exponents = append(u.Exponents, key)
		}
	}
	completed := ref.Contract
	u.addTo(&completed)
	if !completed.Equal(found) {
		return version1 // the files have changed too, so an apply writes the ref anew
	}
	return withMember(version1, "unrecorded", u)
}

func (u unrecorded) addTo(c *Contract) {
	c.Dialect.Rewrite = cmp.Or(c.Dialect.Rewrite, u.Rewrite)
	for key, reading := range c.readings() {
		reading.ZoneAdded = reading.ZoneAdded || slices.Contains(u.ZoneAdded, key)
		reading.Exponents = reading.Exponents || slices.Contains(u.Exponents, key)
	}
}

// readings points to the reading of each column and path.
func (c Contract) readings() map[string]*Reading {
	readings := map[string]*Reading{}
	for i, column := range c.Columns {
		readings["column "+column.Name] = &c.Columns[i].Reading
	}
	for i, nested := range c.Paths {
		readings["path "+nested.Path.String()] = &c.Paths[i].Reading
	}
	return readings
}
