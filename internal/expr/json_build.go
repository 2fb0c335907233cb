package expr

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/jsontext"
	"github.com/runnel-sql/runnel/internal/sqljson"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func jsonBuildingFunctions() []*Function {
	return []*Function{{
		Name: "JSON_STRING", Doc: "A value as JSON. Rows and maps become objects, with their keys sorted.",
		Example: "JSON_STRING(MAP['b', 1, 'a', 2])", Gives: `{"a":2,"b":1}`,
		Overloads: []Overload{{Params: "value ANY", CanFail: true, Returns: jsonStringType, Build: jsonString}},
	}, {
		Name: "JSON_OBJECT", Syntax: "JSON_OBJECT([[KEY] text VALUE value, ...] [NULL | ABSENT ON NULL])",
		Doc:     "A JSON object. A value that is a call of JSON_OBJECT, JSON_ARRAY or JSON is nested, not quoted.",
		Example: "JSON_OBJECT('b' VALUE JSON_ARRAY(1), 'a' VALUE NULL)", Gives: `{"a":null,"b":[1]}`,
		Overloads: []Overload{{Params: "on_null KEYWORD [, members ANY...]", Expand: jsonContainer(2, jsonObject)}},
	}, {
		Name: "JSON_ARRAY", Syntax: "JSON_ARRAY([value, ...] [ABSENT | NULL ON NULL])", Doc: "A JSON array. Values nest as in JSON_OBJECT.",
		Example: "JSON_ARRAY(1, NULL, 'a')", Gives: `[1,"a"]`,
		Overloads: []Overload{{Params: "on_null KEYWORD [, values ANY...]", Expand: jsonContainer(1, jsonArray)}},
	}, {
		Name: "JSON", Doc: "Marks a string as JSON for JSON_OBJECT and JSON_ARRAY. An empty one is NULL.",
		Example: `JSON_ARRAY(JSON('{"a": 1}'))`, Gives: `[{"a":1}]`,
		Overloads: []Overload{{Params: "text STRING", Nulls: MayBeNull, CanFail: true, Returns: returns(stringType), Build: rawJSON}},
	}, {
		Name: "JSON_QUOTE", Doc: "A string as a JSON string in ASCII.", Example: "JSON_QUOTE('é')", Gives: `"\u00e9"`,
		Overloads: []Overload{{Params: "text STRING", Returns: returns(stringType), Build: jsonQuote}},
	}, {
		Name: "JSON_UNQUOTE", Doc: "The text of a JSON string. Anything else stays as it is.", Example: `JSON_UNQUOTE('"\u00e9"')`, Gives: "é",
		Overloads: []Overload{{Params: "text STRING", Returns: returns(stringType), Build: always(textRows, jsonUnquote)}},
	}}
}

func jsonStringType(s *Site) (types.Type, error) { return stringType, checkJSONKeys(s.Type(0)) }

func checkJSONKeys(t types.Type) error {
	if (t.Kind == types.Map || t.Kind == types.Multiset) && !t.Element().Kind.IsText() {
		return fmt.Errorf("JSON's keys are strings, and those of %s are not; CAST them", t.Nullable())
	}
	for _, f := range t.Fields {
		if err := checkJSONKeys(f.Type); err != nil {
			return err
		}
	}
	return nil
}

var errNullKey = errors.New("the key of a JSON object cannot be NULL")

// jsonEncoder turns SQL values into JSON values, in memory that it reuses for each row.
type jsonEncoder struct {
	items   []sqljson.Value
	text    []byte
	nullKey bool
}

func jsonString(*Site) (Kernel, error) {
	var e jsonEncoder
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		e = jsonEncoder{items: e.items[:0], text: e.text[:0]}
		v := e.value(args[0], i)
		if e.nullKey {
			return nil, errNullKey
		}
		return sqljson.Append(dst, &v), nil
	}), nil
}

func (e *jsonEncoder) value(v *vector.Vector, i int) sqljson.Value {
	start, kind := len(e.text), sqljson.String
	switch t := v.Type.Kind; {
	case v.IsNull(i):
		return sqljson.Value{}
	case t.IsNested():
		return e.container(v, i)
	case t.IsText():
		return sqljson.Value{Kind: kind, Text: v.Bytes(i)}
	case t.IsBinary():
		e.text = base64.StdEncoding.AppendEncode(e.text, v.Bytes(i))
	case t == types.Boolean:
		e.text, kind = strconv.AppendBool(e.text, v.Bools[i]), sqljson.Boolean
	case t.IsApproximate():
		number := sqljson.FloatValue(e.text[start:], v.Floats[i])
		e.text, kind = append(e.text, number.Text...), number.Kind
	case t.IsNumeric():
		e.text, kind = display.Append(e.text, v, i, nil), sqljson.Number
	case t.IsTimestamp():
		micros, nanos := calendar.At(v, i)
		if e.text = calendar.AppendTimestamp(e.text, micros, nanos, 'T', calendar.Shortest); t == types.TimestampLTZ {
			e.text = append(e.text, 'Z')
		}
	default:
		e.text = display.Append(e.text, v, i, nil)
	}
	return sqljson.Value{Kind: kind, Text: e.text[start:]}
}

func (e *jsonEncoder) container(v *vector.Vector, i int) sqljson.Value {
	if v.Layout == vector.Rows {
		fields := e.reserve(len(v.Children))
		for at, field := range v.Children {
			fields[at] = e.value(field, i)
			start := len(e.text)
			e.text = append(e.text, v.Type.Fields[at].Name...)
			fields[at].Key = e.text[start:]
		}
		return sqljson.Value{Kind: sqljson.Object, Items: fields}
	}
	list := sqljson.Value{Kind: sqljson.Array, Items: e.reserve(v.Spans[i].Len())}
	if v.Type.Kind != types.Array {
		list.Kind = sqljson.Object
	}
	for at := range list.Items {
		row := int(v.Spans[i].Start) + at
		if list.Items[at] = e.value(v.Children[len(v.Children)-1], row); list.Kind == sqljson.Object {
			list.Items[at].Key, e.nullKey = v.Children[0].Bytes(row), e.nullKey || v.Children[0].IsNull(row)
		}
	}
	return list
}

func (e *jsonEncoder) reserve(n int) []sqljson.Value {
	e.items = vector.Resized(e.items, len(e.items)+n)
	return e.items[len(e.items)-n:]
}

// jsonContainer turns every stride-th argument into JSON text, so that the kernel only joins texts.
func jsonContainer(stride int, build Builder) func(*Site) (Expr, error) {
	joining := &Overload{Nulls: OwnNulls, Returns: returns(stringType.Required()), Build: build}
	return func(s *Site) (_ Expr, err error) {
		if (len(s.Args)-1)%stride != 0 {
			return nil, errors.New("the last key has no value")
		}
		for at := stride; at < len(s.Args); at += stride {
			if stride > 1 && !s.Type(at-1).Kind.IsText() {
				return nil, fmt.Errorf("the key %s is not a string", s.Args[at-1])
			}
			s.CanFail = s.CanFail || stride > 1 && !s.Type(at-1).NotNull
			if s.Args[at], err = EncodeJSON(s.Env, s.Args[at]); err != nil {
				return nil, err
			}
		}
		return joining.bind(s)
	}
}

// EncodeJSON returns the JSON text of a value within an array or object. That is the value
// itself if it is a call that builds JSON.
func EncodeJSON(env Env, value Expr) (Expr, error) {
	if c, ok := value.(*Call); ok && (c.Name == "JSON_OBJECT" || c.Name == "JSON_ARRAY" || c.Name == "JSON") {
		return value, nil
	}
	return Resolve(env, "JSON_STRING", value)
}

func appendJSONItem(dst []byte, texts *vector.Vector, i int) []byte {
	if texts.IsNull(i) {
		return append(dst, "null,"...)
	}
	return append(append(dst, texts.Bytes(i)...), ',')
}

func jsonArray(s *Site) (Kernel, error) {
	keepsNulls := s.Word(0) == "NULL ON NULL"
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		dst = append(dst, '[')
		for _, value := range args[1:] {
			if keepsNulls || !value.IsNull(i) {
				dst = appendJSONItem(dst, value, i)
			}
		}
		return jsontext.Close(dst, ']'), nil
	}), nil
}

func jsonObject(s *Site) (Kernel, error) {
	keepsNulls := s.Word(0) == "NULL ON NULL"
	var keys elements
	var values []*vector.Vector
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		keys.items, values = keys.items[:0], values[:0]
		for at := 1; at < len(args); at += 2 {
			if args[at].IsNull(i) {
				return nil, errNullKey
			}
			if keepsNulls || !args[at+1].IsNull(i) {
				keys.items, values = append(keys.items, element{args[at], i}), append(values, args[at+1])
			}
		}
		keys.link()
		dst = append(dst, '{')
		for _, member := range keys.order {
			if keys.first[member] == member {
				dst = append(jsontext.AppendString(dst, keys.items[member].of.Bytes(i)), ':')
				dst = appendJSONItem(dst, values[keys.last[member]], i)
			}
		}
		return jsontext.Close(dst, '}'), nil
	}), nil
}

func rawJSON(*Site) (Kernel, error) {
	var parser sqljson.Parser
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		if len(bytes.TrimSpace(args[0].Bytes(i))) == 0 {
			return nil, errNull
		}
		v, err := parser.Parse(args[0].Bytes(i))
		if err != nil {
			return nil, err
		}
		return sqljson.Append(dst, v), nil
	}), nil
}

// jsonQuote escapes a slash and all that is not ASCII, too.
func jsonQuote(*Site) (Kernel, error) {
	var quoted []byte
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		quoted = jsontext.AppendString(quoted[:0], args[0].Bytes(i))
		for _, r := range string(quoted) {
			switch high, low := utf16.EncodeRune(r); {
			case r == '/':
				dst = append(dst, `\/`...)
			case r < utf8.RuneSelf:
				dst = append(dst, byte(r))
			case utf16.IsSurrogate(high):
				dst = fmt.Appendf(dst, `\u%04x\u%04x`, high, low)
			default:
				dst = fmt.Appendf(dst, `\u%04x`, r)
			}
		}
		return dst, nil
	}), nil
}

func jsonUnquote(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	text := args[0].Bytes(i)
	if last := len(text) - 1; last > 0 && text[0] == '"' && text[last] == '"' {
		if unquoted, ok := jsontext.AppendUnescaped(dst, text[1:last]); ok {
			return unquoted, nil
		}
	}
	return append(dst, text...), nil
}
