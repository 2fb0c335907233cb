package expr

import (
	"bytes"
	"unicode"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func textClassFunctions() []*Function {
	allOf := func(class func(rune) bool) func([]byte) bool {
		return func(text []byte) bool {
			return len(text) > 0 && !bytes.ContainsFunc(text, func(r rune) bool { return !class(r) })
		}
	}
	isNumber := func(text []byte) bool {
		_, err := parseFloat(text, 64)
		return err == nil
	}
	return []*Function{
		textClass("IS_ALPHA", "Whether the text is one or more letters.", "FALSE", allOf(unicode.IsLetter), oneOf()),
		textClass("IS_DIGIT", "Whether the text is one or more digits.", "FALSE", allOf(unicode.IsDigit), types.Kind.IsInteger),
		textClass("IS_DECIMAL", "Whether the text is a number.", "TRUE", isNumber, types.Kind.IsNumeric),
	}
}

// textClass declares a test of text. A number passes by its kind alone.
func textClass(name, doc, gives string, test func([]byte) bool, passes func(types.Kind) bool) *Function {
	return &Function{
		Name: name, Doc: doc + " NULL gives FALSE.", Example: name + "('1.5')", Gives: gives,
		Overloads: []Overload{{
			Params: "text STRING|NUMERIC", Returns: neverNull(booleanType), Nulls: OwnNulls,
			Build: always(mapRows, func(args []*vector.Vector, i int) (bool, error) {
				v := args[0]
				return !v.IsNull(i) && (passes(v.Type.Kind) || v.Layout == vector.Strings && test(v.Bytes(i))), nil
			}),
		}},
	}
}
