package connector

import (
	"errors"
	"fmt"
	"strings"
)

// shownValueRunes keeps a huge value from drowning its message.
const shownValueRunes = 120

// BadRecord is a record that cannot be decoded, evaluated or written. Trying again will not help.
type BadRecord struct {
	// Place says where the record is: `trips.csv:12`, or a topic, partition and offset.
	Place string
	// Field and Value name the part at fault, if there is one. Nested names are joined by dots.
	Field string
	Value string
	Cause error
	// Raw is the record's bytes. It is valid only during the call of Reject.
	Raw []byte
	// Tolerated is true if the table's options say to go on, as `ignore-parse-errors` does.
	Tolerated bool
}

func (r *BadRecord) Error() string {
	var parts []string
	if r.Place != "" {
		parts = append(parts, r.Place)
	}
	if r.Field != "" {
		parts = append(parts, "field "+r.Field)
	}
	if r.Value != "" {
		parts = append(parts, fmt.Sprintf("value %.*q", shownValueRunes, r.Value))
	}
	return strings.Join(append(parts, r.Cause.Error()), ": ")
}

func (r *BadRecord) Unwrap() error { return r.Cause }

// Reject decides what becomes of a bad record. If it returns nil, the record has been set aside
// and the caller goes on; otherwise the caller returns that error.
type Reject func(record *BadRecord) error

// Transient marks a failure of an outside system that may pass, so that the job is restarted.
// Every other error stops the job. It returns nil for nil.
func Transient(err error) error {
	if err == nil {
		return nil
	}
	return transientError{err}
}

// IsTransient reports whether err was marked by Transient.
func IsTransient(err error) bool { return errors.As(err, new(transientError)) }

type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }
