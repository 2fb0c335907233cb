package option

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runnel-sql/runnel/internal/suggest"
)

// Mask stands in for a secret value.
const Mask = "******"

// Values are options as the user wrote them. Read them only after Spec.Check has passed them.
type Values map[string]string

// Under returns the values whose keys start with prefix, without it.
func (v Values) Under(prefix string) Values {
	under := Values{}
	for key, text := range v {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			under[rest] = text
		}
	}
	return under
}

// Error is a mistake in the option Key, which lets a caller point at where it was written.
type Error struct{ Key, Message string }

func (e *Error) Error() string { return e.Message }

// Spec lists the options that something takes. The first that matches a key describes it.
type Spec []Declared

// Prefixed returns the spec with prefix before each key.
func (s Spec) Prefixed(prefix string) Spec {
	prefixed := make(Spec, len(s))
	for i, declared := range s {
		info := declared.Info()
		names := info.names()
		for n := range names {
			names[n] = prefix + names[n]
		}
		info.Key, info.Aliases = names[0], names[1:]
		prefixed[i] = info
	}
	return prefixed
}

// Find returns the description of a key.
func (s Spec) Find(key string) (Info, bool) {
	for _, declared := range s {
		info := declared.Info()
		for _, name := range info.names() {
			if _, ok := match(name, key); ok {
				return info, true
			}
		}
	}
	return Info{}, false
}

// Check returns an *Error for an unknown key, a bad value or a missing required option.
func (s Spec) Check(values Values) error {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := s.CheckValue(key, values[key]); err != nil {
			return err
		}
	}
	for _, declared := range s {
		info := declared.Info()
		if _, given := info.text(values); info.Required && !given {
			return &Error{info.Key, fmt.Sprintf("the option '%s' is required", info.Key)}
		}
	}
	return nil
}

// CheckValue returns an *Error if the key is unknown or the value does not suit it.
func (s Spec) CheckValue(key, text string) error {
	info, known := s.Find(key)
	if !known {
		return &Error{key, fmt.Sprintf("unknown option '%s'%s", key, suggest.Hint(key, s.namesLike(key)))}
	}
	if err := info.check(text); err != nil {
		if info.Secret {
			text = Mask
		}
		return &Error{key, fmt.Sprintf("option '%s' cannot be '%s': %v", key, text, err)}
	}
	return nil
}

// namesLike lists the spec's keys, with each `*` filled from the same place in key.
func (s Spec) namesLike(key string) []string {
	var names []string
	parts := strings.Split(key, ".")
	for _, declared := range s {
		for _, name := range declared.Info().names() {
			pattern := strings.Split(name, ".")
			if at := slices.Index(pattern, "*"); at >= 0 && at < len(parts) {
				end := max(at+1, len(parts)-(len(pattern)-at-1))
				pattern[at] = strings.Join(parts[at:end], ".")
			}
			names = append(names, strings.Join(pattern, "."))
		}
	}
	return names
}

// Redact returns the values with the secret ones masked.
func (s Spec) Redact(values Values) Values {
	redacted := maps.Clone(values)
	for key := range values {
		if info, known := s.Find(key); known && info.Secret {
			redacted[key] = Mask
		}
	}
	return redacted
}
