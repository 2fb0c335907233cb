// Package option declares settings once, so that their checks, documentation and redaction
// follow from the declaration.
package option

import (
	"fmt"
	"strings"
)

// Info describes an option.
type Info struct {
	// Key is the option's name. One `*` in it stands for any text, as in `fields.*.kind`.
	Key string
	// Kind names the sort of value, for documentation.
	Kind    string
	Doc     string
	Default string
	Choices []string
	// Aliases are other names of the option.
	Aliases    []string
	HasDefault bool
	Required   bool
	Secret     bool

	check func(text string) error
}

// Info returns i, which makes a description usable as a declaration.
func (i Info) Info() Info { return i }

// Declared is an option of any type.
type Declared interface{ Info() Info }

// Option is a setting whose value has type T.
type Option[T any] struct {
	info  Info
	parse func(text string) (T, error)
}

// New declares an option that parse reads. Its errors say what was expected, and leave out the value.
func New[T any](key, kind string, parse func(text string) (T, error)) *Option[T] {
	check := func(text string) error { _, err := parse(text); return err }
	return &Option[T]{Info{Key: key, Kind: kind, check: check}, parse}
}

// Info describes the option.
func (o *Option[T]) Info() Info { return o.info }

// Key returns the option's name.
func (o *Option[T]) Key() string { return o.info.Key }

// Doc sets the description.
func (o *Option[T]) Doc(text string) *Option[T] { o.info.Doc = text; return o }

// Default sets the value, as a user would write it, that holds when none is given.
func (o *Option[T]) Default(text string) *Option[T] {
	o.info.Default, o.info.HasDefault = text, true
	return o
}

// Alias adds other names.
func (o *Option[T]) Alias(keys ...string) *Option[T] { o.info.Aliases = keys; return o }

// Required makes it an error to leave the option out.
func (o *Option[T]) Required() *Option[T] { o.info.Required = true; return o }

// Secret keeps the value out of messages and plans.
func (o *Option[T]) Secret() *Option[T] { o.info.Secret = true; return o }

// Get returns the option's value, else its default, else the zero value.
func (o *Option[T]) Get(values Values) T {
	value, given := o.Lookup(values)
	if !given && o.info.HasDefault {
		var err error
		if value, err = o.parse(o.info.Default); err != nil {
			panic(fmt.Sprintf("option %s has a bad default: %v", o.info.Key, err))
		}
	}
	return value
}

// Lookup returns the option's value, and whether one was given.
func (o *Option[T]) Lookup(values Values) (value T, given bool) {
	if text, given := o.info.text(values); given {
		value, _ = o.parse(text) // Spec.Check has passed it.
		return value, true
	}
	return value, false
}

// All returns the values of an option with a `*` in its key, by the text that stands for the `*`.
func (o *Option[T]) All(values Values) map[string]T {
	all := map[string]T{}
	for key, text := range values {
		if wild, ok := match(o.info.Key, key); ok {
			all[wild], _ = o.parse(text)
		}
	}
	return all
}

// Errorf returns an error about this option.
func (o *Option[T]) Errorf(format string, args ...any) error {
	return &Error{Key: o.info.Key, Message: fmt.Sprintf("option '%s': ", o.info.Key) + fmt.Sprintf(format, args...)}
}

func (i Info) names() []string { return append([]string{i.Key}, i.Aliases...) }

func (i Info) text(values Values) (string, bool) {
	for _, name := range i.names() {
		if text, given := values[name]; given {
			return text, true
		}
	}
	return "", false
}

func match(pattern, key string) (wild string, ok bool) {
	prefix, suffix, hasWild := strings.Cut(pattern, "*")
	if !hasWild {
		return "", pattern == key
	}
	wild, hasPrefix := strings.CutPrefix(key, prefix)
	wild, hasSuffix := strings.CutSuffix(wild, suffix)
	return wild, hasPrefix && hasSuffix && wild != ""
}
