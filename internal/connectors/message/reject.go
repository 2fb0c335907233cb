package message

import (
	"errors"

	"github.com/runnel-sql/runnel/connector"
)

// RejectRow passes an encoder's error to reject if it is about the row, and otherwise returns it.
func RejectRow(err error, reject connector.Reject) error {
	if bad, ok := errors.AsType[*connector.BadRecord](err); ok {
		return reject(bad)
	}
	return err
}
