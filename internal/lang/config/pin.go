package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Pin is the releases of Bicep that "bicep.version" allows. The zero value allows all.
type Pin struct {
	written   string
	low, high bound
}

type bound struct {
	set, open bool // open leaves out the release itself
	release   [3]int
}

// UnmarshalText reads one release, such as 0.49.2, or a lower bound, an upper bound or both, such as ">=0.31, <1".
func (p *Pin) UnmarshalText(text []byte) error {
	*p = Pin{written: strings.TrimSpace(string(text))}
	for part := range strings.SplitSeq(p.written, ",") {
		part = strings.TrimSpace(part)
		number := strings.TrimLeft(part, "<>=")
		operator := part[:len(part)-len(number)]
		release, valid := parseRelease(strings.TrimSpace(number))
		next := bound{set: true, open: operator == "<" || operator == ">", release: release}
		switch {
		case valid && (operator == ">" || operator == ">=") && !p.low.set:
			p.low = next
		case valid && (operator == "<" || operator == "<=") && !p.high.set:
			p.high = next
		case valid && (operator == "" || operator == "=") && !p.low.set && !p.high.set:
			p.low, p.high = next, next
		default:
			return fmt.Errorf(`bicep.version: %q is no version such as "0.49.2", and no range such as ">=0.31, <1"`, text)
		}
	}
	return nil
}

// parseRelease reads up to three numbers. Those left out are 0.
func parseRelease(text string) (release [3]int, ok bool) {
	for i, digits := range strings.Split(text, ".") {
		number, err := strconv.ParseUint(digits, 10, 31)
		if i == len(release) || err != nil || strconv.FormatUint(number, 10) != digits {
			return release, false
		}
		release[i] = int(number)
	}
	return release, true
}

// String returns the pin as it is written, or "" if there is none.
func (p Pin) String() string { return p.written }

// Allows reports whether a release, such as 0.49.2, lies within the pin.
func (p Pin) Allows(release string) bool {
	var only Pin
	return only.UnmarshalText([]byte(release)) == nil && p.Covers(only)
}

// Covers reports whether the pin allows all that another does.
func (p Pin) Covers(other Pin) bool {
	return p.low.admits(other.low, 1) && p.high.admits(other.high, -1)
}

// admits reports whether another bound is at least as strict. inward is 1 for lower bounds and -1 for upper ones.
func (b bound) admits(other bound, inward int) bool {
	order := inward * slices.Compare(other.release[:], b.release[:])
	return !b.set || other.set && (order > 0 || order == 0 && (other.open || !b.open))
}

// Excludes reports whether the two pins have no release in common.
func (p Pin) Excludes(other Pin) bool {
	return nothingBetween(p.low, other.high) || nothingBetween(other.low, p.high)
}

func nothingBetween(low, high bound) bool {
	if low.open {
		low.release[2]++
	}
	order := slices.Compare(low.release[:], high.release[:])
	return low.set && high.set && (order > 0 || order == 0 && high.open)
}
