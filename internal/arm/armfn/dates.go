package armfn

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

const (
	isoSeconds = "2006-01-02T15:04:05Z"
	day        = 24 * 60 * 60
	// The epoch times of the years 1 to 9999, which are all that ARM has.
	firstSecond, lastSecond = -62135596800, 253402300799
)

var errDateRange = errors.New("the date is outside the years 1 to 9999")

func readTime(s string) (time.Time, error) {
	trimmed := strings.TrimSpace(s)
	if t, err := time.Parse("20060102T150405Z", trimmed); err == nil {
		return t, nil
	}
	for _, date := range [...]string{"2006-1-2", "1/2/2006", "2006/1/2", "Mon, 2 Jan 2006", "Monday, 2 January 2006", "January 2, 2006", "2 January 2006"} {
		for _, clock := range [...]string{"T15:04:05", " 15:04:05", "", "T15:04", " 15:04", " 3:04:05 PM", " 3:04 PM"} {
			for _, zone := range [...]string{"Z07:00", "", " Z07:00", "Z0700", " GMT"} {
				if t, err := time.Parse(date+clock+zone, trimmed); err == nil && t.Year() > 0 {
					return t, nil
				}
			}
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date and time, such as 2024-05-31T12:00:00Z", s)
}

var durationPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?)P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.(\d*))?S)?)?$`)
})

// addDuration counts 365 days to a year or to twelve months, and 30 to any other month, as ARM does.
func addDuration(t time.Time, duration string) (time.Time, error) {
	duration = strings.TrimSpace(duration)
	match := durationPattern().FindStringSubmatch(duration)
	if match == nil || strings.HasSuffix(duration, "P") || strings.HasSuffix(duration, "T") {
		return t, fmt.Errorf("%q is not a duration, such as P1DT12H", duration)
	}
	var n [7]int64
	match[8] = (match[8] + "0000000")[:7] + "00"
	for i := range n {
		var err error
		if n[i], err = strconv.ParseInt(cmp.Or(match[i+2], "0"), 10, 32); err != nil {
			return t, errDateRange
		}
	}
	seconds, nanoseconds := ((n[0]+n[1]/12)*365+n[1]%12*30+n[2])*day+n[3]*3600+n[4]*60+n[5], n[6]
	if match[1] == "-" {
		seconds, nanoseconds = -seconds, -nanoseconds
	}
	t = time.Unix(t.Unix()+seconds, int64(t.Nanosecond())+nanoseconds).In(t.Location())
	if t.Unix() < firstSecond || t.Unix() > lastSecond {
		return t, errDateRange
	}
	return t, nil
}

func dateTimeAdd(a args) (ojson.Value, error) {
	t, err := readTime(a.text(0))
	if err != nil {
		return nil, err
	}
	// A fixed offset keeps this machine's summer time out of the result.
	_, east := t.Zone()
	if t, err = addDuration(t.In(time.FixedZone("", east)), a.text(1)); err != nil {
		return nil, err
	}
	if len(a) == 2 {
		return ojson.String(t.Format(isoSeconds)), nil
	}
	s, err := formatTime(t, a.text(2))
	return ojson.String(s), err
}

func dateTimeToEpoch(a args) (ojson.Value, error) {
	t, err := readTime(a.text(0))
	return ojson.Int(t.Unix()), err
}

func dateTimeFromEpoch(a args) (ojson.Value, error) {
	seconds, err := toInt(a)
	if err != nil {
		return nil, err
	}
	n := int64(seconds.(ojson.Int))
	if n < firstSecond || n > lastSecond {
		return nil, errDateRange
	}
	return ojson.String(time.Unix(n, 0).UTC().Format(isoSeconds)), nil
}
