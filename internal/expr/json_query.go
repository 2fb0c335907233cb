package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/runnel-sql/runnel/internal/sqljson"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func jsonFunctions() []*Function {
	return slices.Concat([]*Function{{
		Name: "IS JSON", Syntax: "text IS [NOT] JSON [VALUE | SCALAR | ARRAY | OBJECT]", Doc: "Whether a string starts with a JSON value of that kind. NULL gives FALSE.",
		Example: "'[1]' IS JSON ARRAY", Gives: "TRUE",
		Overloads: []Overload{{Params: "text STRING, kind KEYWORD", Nulls: OwnNulls, Returns: returns(booleanType.Required()), Build: isJSON}},
	}, {
		Name: "JSON_EXISTS", Syntax: "JSON_EXISTS(text, path [TRUE | FALSE | UNKNOWN | ERROR ON ERROR])",
		Doc:     "Whether a path leads to a value other than null. A path is `strict`, so that a missing value is an error, unless it starts with `lax`.",
		Example: `JSON_EXISTS('{"a": [1]}', '$.a[1]')`, Gives: "FALSE",
		Overloads: []Overload{{Params: "text STRING, path STRING, on_error KEYWORD", Nulls: MayBeNull, CanFail: true, Returns: returns(booleanType), Build: jsonExists}},
	}, {
		Name: "JSON_VALUE", Syntax: "JSON_VALUE(text, path [RETURNING type] [NULL | ERROR | DEFAULT value ON EMPTY] [the same ON ERROR])",
		Doc:     "The scalar at a path, as a STRING, BOOLEAN, integer or DOUBLE.",
		Example: `JSON_VALUE('{"a": [1.50]}', '$.a[0]')`, Gives: "1.50",
		Overloads: []Overload{{
			Params: "text STRING, path STRING, returning TYPE, on_empty KEYWORD, if_empty ANY, on_error KEYWORD, if_error ANY",
			Nulls:  OwnNulls, CanFail: true, Returns: jsonValueType, Build: jsonValue,
		}},
	}, {
		Name:    "JSON_QUERY",
		Syntax:  "JSON_QUERY(text, path [RETURNING STRING | ARRAY<STRING>] [WITHOUT | WITH [UN]CONDITIONAL ARRAY WRAPPER] [NULL | ERROR | EMPTY ARRAY | EMPTY OBJECT ON EMPTY] [the same ON ERROR])",
		Doc:     "The array or object at a path. Paths may have wildcards, slices, `..`, filters and functions such as `length()`.",
		Example: `JSON_QUERY('[{"n": 1}, {"n": 5}]', '$[?(@.n > 2)].n')`, Gives: "[5]",
		Overloads: []Overload{{
			Params: "text STRING, path STRING, returning TYPE, wrapper KEYWORD, on_empty KEYWORD, on_error KEYWORD",
			Nulls:  MayBeNull, CanFail: true, Returns: jsonQueryType, Build: jsonQuery,
		}},
	}}, jsonBuildingFunctions())
}

func isJSON(s *Site) (Kernel, error) {
	var parser sqljson.Parser
	kind := s.Word(1)
	return mapRows(func(args []*vector.Vector, i int) (bool, error) {
		v, _ := parser.Parse(bytesOrEmpty(args[0], i))
		return v != nil && (kind == "VALUE" || kind == "SCALAR" && v.IsScalar() ||
			kind == "ARRAY" && v.Kind == sqljson.Array || kind == "OBJECT" && v.Kind == sqljson.Object), nil
	}), nil
}

var (
	errEmptyJSON     = errors.New("the path gives nothing, and the call says ERROR ON EMPTY")
	errNotScalar     = errors.New("the path leads to an array or object; use JSON_QUERY")
	errNotStructured = errors.New("the path leads to a scalar; use JSON_VALUE or an ARRAY WRAPPER")
	errNotJSONArray  = errors.New("the path leads to an object, not an array")
)

// jsonSearch looks up the second argument of a call in the first.
type jsonSearch struct {
	parser sqljson.Parser
	paths  *prepared[*sqljson.Path]
	lax    bool
}

func newJSONSearch(s *Site) (*jsonSearch, error) {
	paths, err := prepare(s, 1, sqljson.CompilePath)
	if errors.Is(err, sqljson.ErrUnsupported) {
		return nil, err
	}
	return &jsonSearch{paths: paths}, nil
}

// find returns the value in row i, or nil if the result is empty.
func (j *jsonSearch) find(args []*vector.Vector, i int) (*sqljson.Value, error) {
	path, pathErr := j.paths.get(args[1].Bytes(i))
	document, err := j.parser.Parse(args[0].Bytes(i))
	switch j.lax = path.Lax; {
	case err != nil && j.lax:
		return nil, nil
	case err != nil || pathErr != nil:
		return nil, cmp.Or(err, pathErr)
	}
	return path.Find(document)
}

// raises reports whether an error stops the row, given what the call says ON ERROR or ON EMPTY.
func raises(behaviour string, err error) bool {
	return behaviour == "ERROR" || errors.Is(err, sqljson.ErrUnsupported)
}

func jsonExists(s *Site) (Kernel, error) {
	search, err := newJSONSearch(s)
	onError := s.Word(2)
	return mapRows(func(args []*vector.Vector, i int) (bool, error) {
		switch v, err := search.find(args, i); {
		case err == nil || raises(onError, err):
			return v != nil, err
		case onError == "UNKNOWN":
			return false, errNull
		}
		return onError == "TRUE", nil
	}), err
}

func jsonValueType(s *Site) (types.Type, error) {
	t := s.Type(2).Nullable()
	if t.Kind.IsText() {
		t = stringType
	} else if t.Kind != types.Boolean && t.Kind != types.Double && !t.Kind.IsInteger() {
		return t, fmt.Errorf("RETURNING %s is not supported; return a STRING and CAST that", t)
	}
	return t, cmp.Or(s.Coerce(4, t), s.Coerce(6, t))
}

func jsonValue(s *Site) (Kernel, error) {
	search, err := newJSONSearch(s)
	onEmpty, onError := s.Word(3), s.Word(5)
	return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		if args[0].IsNull(i) || args[1].IsNull(i) {
			return errNull
		}
		v, err := search.find(args, i)
		behaviour, fallback := onError, args[6]
		switch {
		case v != nil && v.IsScalar():
			return appendJSONScalar(out, v)
		case v != nil && !search.lax:
			err = errNotScalar
		case err == nil:
			behaviour, fallback, err = onEmpty, args[4], errEmptyJSON
		}
		if raises(behaviour, err) {
			return err
		}
		out.AppendRow(fallback, i)
		return nil
	}), err
}

func appendJSONScalar(out *vector.Vector, v *sqljson.Value) error {
	switch {
	case out.Layout == vector.Strings:
		appendBareJSON(out, v)
		return nil
	case out.Layout == vector.Bools && v.Kind == sqljson.Boolean:
		out.Bools = append(out.Bools, v.Text[0] == 't')
		return nil
	case out.Layout == vector.Floats && v.Kind == sqljson.Number:
		out.Floats = append(out.Floats, v.Float())
		return nil
	case out.Layout == vector.Ints && v.Kind == sqljson.Number:
		least, greatest := out.Type.Kind.Range()
		if n, err := strconv.ParseInt(string(v.Text), 10, 64); err == nil && least <= n && n <= greatest {
			out.Ints = append(out.Ints, n)
			return nil
		}
	}
	return fmt.Errorf("the value %s is no %s; return a STRING and TRY_CAST that", sqljson.Append(nil, v), out.Type.Nullable())
}

func appendBareJSON(out *vector.Vector, v *sqljson.Value) {
	if v.Kind == sqljson.Null {
		out.AppendNull()
		return
	}
	start := len(out.Data)
	out.Data = sqljson.AppendBare(out.Data, v)
	out.EndBytes(start)
}

func jsonQueryType(s *Site) (types.Type, error) {
	switch t := s.Type(2); {
	case t.Kind.IsText():
		return stringType, nil
	case t.Kind != types.Array || !t.Element().Kind.IsText():
		return t, errors.New("the result can be a STRING or an ARRAY<STRING>")
	case s.Word(4) == "EMPTY OBJECT" || s.Word(5) == "EMPTY OBJECT":
		return t, errors.New("an array cannot be an EMPTY OBJECT")
	}
	return types.ArrayOf(stringType), nil
}

func jsonQuery(s *Site) (Kernel, error) {
	search, err := newJSONSearch(s)
	wrapper, onEmpty, onError := s.Word(3), s.Word(4), s.Word(5)
	wrapped := &sqljson.Value{Kind: sqljson.Array, Items: make([]sqljson.Value, 1)}
	return appendRows(func(out *vector.Vector, args []*vector.Vector, i int) error {
		v, err := search.find(args, i)
		if v != nil && (wrapper == "UNCONDITIONAL" || wrapper == "CONDITIONAL" && v.Kind != sqljson.Array) {
			wrapped.Items[0], v = *v, wrapped
		}
		switch {
		case err != nil:
			return appendQueryFallback(out, onError, err)
		case v == nil || v.IsScalar() && search.lax:
			return appendQueryFallback(out, onEmpty, errEmptyJSON)
		case v.IsScalar():
			return appendQueryFallback(out, onError, errNotStructured)
		case v.Kind == sqljson.Object && out.Layout == vector.Lists:
			return appendQueryFallback(out, onError, errNotJSONArray)
		}
		appendQueryResult(out, v)
		return nil
	}), err
}

func appendQueryFallback(out *vector.Vector, behaviour string, err error) error {
	switch {
	case raises(behaviour, err):
		return err
	case behaviour == "EMPTY ARRAY":
		appendQueryResult(out, &sqljson.Value{Kind: sqljson.Array})
	case behaviour == "EMPTY OBJECT":
		out.AppendString("{}")
	default:
		out.AppendNull()
	}
	return nil
}

func appendQueryResult(out *vector.Vector, v *sqljson.Value) {
	if out.Layout == vector.Strings {
		appendBareJSON(out, v)
		return
	}
	start := out.Children[0].Len()
	for i := range v.Items {
		appendBareJSON(out.Children[0], &v.Items[i])
	}
	out.EndList(start)
}
