package expr

import (
	"errors"
	"strings"

	"github.com/runnel-sql/runnel/vector"
)

var errNotConstant = errors.New("the expression must be constant, but reads a column")

// RowError is the failure of an expression on one row. Other rows, earlier ones too, may also fail.
type RowError struct {
	// Row is the row's position in the batch.
	Row int
	// Expr is the call that failed, and Values tells those of its arguments that are not constant.
	Expr, Values string
	Err          error
}

func (e *RowError) Error() string {
	if e.Values == "" {
		return e.Expr + ": " + e.Err.Error()
	}
	return e.Expr + " with " + e.Values + ": " + e.Err.Error()
}

func (e *RowError) Unwrap() error { return e.Err }

// failAt is how a kernel reports that a row fails. The call and its values are added for it.
func failAt(row int, err error) error { return &RowError{Row: row, Err: err} }

// renumber translates the row of an error among picked rows back to the rows they were picked from.
func renumber(err error, rows []int32) error {
	if failure, ok := errors.AsType[*RowError](err); ok {
		failure.Row = int(rows[failure.Row])
	}
	return err
}

// explain adds the call and its values to a kernel's error.
func explain(err error, c *Call, args []*vector.Vector) error {
	const longestValue = 200
	failure, ok := errors.AsType[*RowError](err)
	if !ok {
		return err
	}
	var values []string
	for i, arg := range c.Args {
		if _, constant := arg.(*Literal); constant || args[i] == nil {
			continue
		}
		text := valueText(args[i], failure.Row)
		if len(text) > longestValue {
			text = strings.ToValidUTF8(text[:longestValue], "") + "..."
		}
		values = append(values, arg.String()+" = "+text)
	}
	failure.Expr, failure.Values = c.String(), strings.Join(values, ", ")
	return failure
}
