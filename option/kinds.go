package option

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/runnel-sql/runnel/internal/suggest"
)

// String declares an option that takes any text.
func String(key string) *Option[string] {
	return New(key, "string", func(text string) (string, error) { return text, nil })
}

// List declares an option that takes items separated by semicolons.
func List(key string) *Option[[]string] {
	return New(key, "list", func(text string) ([]string, error) {
		var items []string
		for item := range strings.SplitSeq(text, ";") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
		return items, nil
	})
}

// Pattern declares an option that takes a regular expression, which must match a whole text.
func Pattern(key string) *Option[*regexp.Regexp] {
	return New(key, "regular expression", func(text string) (*regexp.Regexp, error) {
		if _, err := regexp.Compile(text); err != nil {
			return nil, err
		}
		return regexp.Compile(`^(?:` + text + `)$`)
	})
}

// Bool declares an option that takes true or false.
func Bool(key string) *Option[bool] {
	return New(key, "boolean", func(text string) (bool, error) {
		choice, err := choose(text, []string{"true", "false"})
		return choice == "true", err
	})
}

// Enum declares an option that takes one of the choices, in any case, and yields it as declared.
func Enum(key string, choices ...string) *Option[string] {
	o := New(key, "choice", func(text string) (string, error) { return choose(text, choices) })
	o.info.Choices = choices
	return o
}

func choose(text string, choices []string) (string, error) {
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(text), choice) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("expected one of %s%s", strings.Join(choices, ", "), suggest.Hint(text, choices))
}

// Int declares an option that takes a whole number within the bounds.
func Int(key string, least, greatest int64) *Option[int64] {
	return New(key, "integer", func(text string) (int64, error) {
		n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		if err != nil || n < least || n > greatest {
			return 0, fmt.Errorf("expected a whole number from %d to %d", least, greatest)
		}
		return n, nil
	})
}

// Float declares an option that takes a number within the bounds.
func Float(key string, least, greatest float64) *Option[float64] {
	return New(key, "number", func(text string) (float64, error) {
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(n) || n < least || n > greatest {
			return 0, fmt.Errorf("expected a number from %g to %g", least, greatest)
		}
		return n, nil
	})
}

// Duration declares an option that takes a time as Flink writes it: `500 ms`, `5s`, `3min`.
// A bare number is milliseconds.
func Duration(key string) *Option[time.Duration] {
	return New(key, "duration", func(text string) (time.Duration, error) {
		n, ok := scaled(text, durationUnit)
		if !ok {
			return 0, errors.New("expected a duration such as '500 ms', '10 s', '5 min', '2 h' or '1 d'")
		}
		return time.Duration(n), nil
	})
}

// Size declares an option that takes a number of bytes as Flink writes it: `64kb`, `128 MB`.
func Size(key string) *Option[int64] {
	return New(key, "size", func(text string) (int64, error) {
		n, ok := scaled(text, sizeUnit)
		if !ok {
			return 0, errors.New("expected a size such as '64 kb', '128 mb' or '2 gb'")
		}
		return n, nil
	})
}

func scaled(text string, unitOf func(name string) int64) (int64, bool) {
	text = strings.TrimSpace(text)
	name := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(text[:len(text)-len(name)], 10, 64)
	unit := unitOf(strings.ToLower(strings.TrimSpace(name)))
	return n * unit, err == nil && unit > 0 && n <= math.MaxInt64/unit
}

func durationUnit(name string) int64 {
	switch name {
	case "ns", "nano", "nanos", "nanosecond", "nanoseconds":
		return int64(time.Nanosecond)
	case "µs", "micro", "micros", "microsecond", "microseconds":
		return int64(time.Microsecond)
	case "", "ms", "milli", "millis", "millisecond", "milliseconds":
		return int64(time.Millisecond)
	case "s", "sec", "secs", "second", "seconds":
		return int64(time.Second)
	case "m", "min", "minute", "minutes":
		return int64(time.Minute)
	case "h", "hour", "hours":
		return int64(time.Hour)
	case "d", "day", "days":
		return int64(24 * time.Hour)
	}
	return 0
}

func sizeUnit(name string) int64 {
	switch name {
	case "", "b", "bytes":
		return 1
	case "k", "kb", "kib", "kibibytes":
		return 1 << 10
	case "m", "mb", "mib", "mebibytes":
		return 1 << 20
	case "g", "gb", "gib", "gibibytes":
		return 1 << 30
	case "t", "tb", "tib", "tebibytes":
		return 1 << 40
	}
	return 0
}
