package expr

import (
	"errors"

	"github.com/runnel-sql/runnel/vector"
)

// The helpers here make kernels of functions on single values. They cost a call for each row:
// the hottest kernels write their own loops.

// fixed is the Go type of a fixed-width layout.
type fixed interface {
	bool | int64 | float64 | vector.Wide
}

// scalar adds text and binary values, which are borrowed.
type scalar interface{ fixed | []byte }

// errNull is what a function on single values returns to make its row NULL. See MayBeNull.
var errNull = errors.New("NULL")

// valuesOf returns the slice of a fixed-width vector.
func valuesOf[T fixed](v *vector.Vector) []T { return new(reader[T]).read(v) }

// resultsOf sizes out to n rows, and returns them.
func resultsOf[T fixed](out *vector.Vector, n int) []T {
	out.Resize(n)
	return valuesOf[T](out)
}

// reader presents a vector as a slice.
type reader[T scalar] struct{ values []T }

func (r *reader[T]) read(v *vector.Vector) []T {
	switch values := any(&r.values).(type) {
	case *[]bool:
		*values = v.Bools
	case *[]int64:
		*values = v.Ints
	case *[]float64:
		*values = v.Floats
	case *[]vector.Wide:
		*values = v.Wides
	case *[][]byte:
		*values = vector.Resized(*values, len(v.Spans))
		for i := range v.Spans {
			(*values)[i] = v.Bytes(i)
		}
	}
	return r.values
}

// settle deals with a row's error: errNull makes the row NULL, and anything else fails it.
func settle(out *vector.Vector, row int, err error) error {
	if errors.Is(err, errNull) {
		out.SetNull(row)
		return nil
	}
	return failAt(row, err)
}

// always is the builder of a kernel that needs to know nothing of its call, such as always(map1, f).
func always[F any](kernel func(F) Kernel, f F) Builder {
	return func(*Site) (Kernel, error) { return kernel(f), nil }
}

// stateless is the builder of a kernel that keeps no buffers.
func stateless(kernel Kernel) Builder { return func(*Site) (Kernel, error) { return kernel, nil } }

// pure1 applies a function that cannot fail.
func pure1[A scalar, R fixed](f func(A) R) Kernel {
	var first reader[A]
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		results := resultsOf[R](out, n)
		for i, a := range first.read(args[0])[:n] {
			results[i] = f(a)
		}
		return nil
	}
}

// pure2 applies a function of two arguments that cannot fail.
func pure2[A, B scalar, R fixed](f func(A, B) R) Kernel {
	var first reader[A]
	var second reader[B]
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		a, b, results := first.read(args[0]), second.read(args[1]), resultsOf[R](out, n)
		for i := range results {
			results[i] = f(a[i], b[i])
		}
		return nil
	}
}

// map1 applies a function that may fail or give NULL.
func map1[A scalar, R fixed](f func(A) (R, error)) Kernel {
	var first reader[A]
	return func(args []*vector.Vector, out *vector.Vector, n int) (err error) {
		results := resultsOf[R](out, n)
		for i, a := range first.read(args[0])[:n] {
			if results[i], err = f(a); err != nil {
				if err = settle(out, i, err); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// mapRows computes a fixed-width value from row i of any arguments.
func mapRows[R fixed](f func(args []*vector.Vector, i int) (R, error)) Kernel {
	return func(args []*vector.Vector, out *vector.Vector, n int) (err error) {
		results := resultsOf[R](out, n)
		for i := range results {
			if results[i], err = f(args, i); err != nil {
				if err = settle(out, i, err); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// maxColumnBytes keeps a column's text well within what a vector.Span can address.
const maxColumnBytes = 1 << 31

var errColumnTooLarge = errors.New("the results for one batch of rows exceed 2 GiB")

// textRows computes text or bytes from row i of any arguments: f appends the value to dst.
func textRows(f func(dst []byte, args []*vector.Vector, i int) ([]byte, error)) Kernel {
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		out.Resize(n)
		for i := range n {
			data, err := f(out.Data, args, i)
			if len(data) > maxColumnBytes {
				err = errColumnTooLarge
			}
			if err == nil {
				out.Spans[i] = vector.Span{Start: uint32(len(out.Data)), End: uint32(len(data))}
				out.Data = data
			} else if err = settle(out, i, err); err != nil {
				return err
			}
		}
		return nil
	}
}

// appendRows computes a value of any type: f appends one row to out, unless it returns an error.
func appendRows(f func(out *vector.Vector, args []*vector.Vector, i int) error) Kernel {
	return func(args []*vector.Vector, out *vector.Vector, n int) error {
		for i := range n {
			if err := f(out, args, i); errors.Is(err, errNull) {
				out.AppendNull()
			} else if err != nil {
				return failAt(i, err)
			}
		}
		return nil
	}
}
