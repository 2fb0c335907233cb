package sqljson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/runnel-sql/runnel/internal/jsontext"
)

// ErrUnsupported marks a path that Flink may accept, but this package does not.
var ErrUnsupported = errors.New("is not supported in a JSON path")

const longestPath = 1 << 16

// CompilePath reads a path, which may start with lax or strict, the default. With an error, the
// path is still good for its mode.
func CompilePath(source string) (*Path, error) {
	source = strings.TrimSpace(source)
	lax := false
	if words := strings.Fields(source); len(words) > 1 && (strings.EqualFold(words[0], "lax") || strings.EqualFold(words[0], "strict")) {
		lax, source = strings.EqualFold(words[0], "lax"), strings.TrimSpace(source[len(words[0]):])
	}
	r := &pathReader{rest: source}
	if len(source) > longestPath {
		r.fail(fmt.Errorf("a length over %d %w", longestPath, ErrUnsupported))
	}
	if !r.accept("$") && !r.accept("@") {
		r.rest = "." + r.rest
	}
	p := r.path(".[ (")
	if r.rest != "" {
		r.unexpected()
	}
	p.Lax, p.matchErr = lax, &r.matchErr
	return p, r.err
}

// pathReader reads by recursive descent. After the first error it sees only the end.
type pathReader struct {
	rest string
	err  error
	// matchErr is where filters later leave the failure of a regular expression.
	matchErr error
}

func (r *pathReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest = ""
}

func (r *pathReader) unexpected() {
	r.fail(fmt.Errorf("the JSON path is not valid where %q is left of it", r.rest))
}

// accept moves past white space and a token, if that comes next.
func (r *pathReader) accept(token string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(r.rest, " \t\r\n"), token)
	if found {
		r.rest = rest
	}
	return found
}

func (r *pathReader) expect(token string) {
	if !r.accept(token) {
		r.unexpected()
	}
}

// until returns the text before the first of some characters, or before the end.
func (r *pathReader) until(stops string) string {
	at := strings.IndexAny(r.rest, stops)
	if at < 0 {
		at = len(r.rest)
	}
	text := r.rest[:at]
	r.rest = r.rest[at:]
	return text
}

// path reads the steps after $ or @. A key without quotes ends at one of the stops.
func (r *pathReader) path(stops string) *Path {
	var steps []step
	for strings.HasPrefix(r.rest, ".") || strings.HasPrefix(r.rest, "[") {
		if r.accept("..") {
			steps = append(steps, step{kind: everyDescendant})
		} else {
			r.accept(".")
		}
		if r.accept("[") {
			steps = append(steps, r.bracketed())
			r.expect("]")
		} else {
			steps = append(steps, r.named(stops))
		}
	}
	return newPath(steps)
}

func (r *pathReader) named(stops string) step {
	name := r.until(stops)
	switch {
	case name == "":
		r.unexpected()
	case name == "*":
		return step{kind: everyItem}
	case strings.HasPrefix(r.rest, "("):
		function := pathFunction(name)
		if r.expect("("); function == nil || !r.accept(")") {
			r.fail(fmt.Errorf("this use of %s() %w", name, ErrUnsupported))
		}
		return step{kind: byFunction, function: function}
	}
	return step{kind: byKeys, keys: []string{name}}
}

func (r *pathReader) bracketed() step {
	if r.accept("*") {
		return step{kind: everyItem}
	}
	if r.accept("?") {
		return step{kind: byFilter, filter: r.disjunction()}
	}
	var keys []string
	for key, ok := r.quoted(); ok; key, ok = r.quoted() {
		if keys = append(keys, key); !r.accept(",") {
			return step{kind: byKeys, keys: keys}
		}
	}
	text := r.until("]")
	if from, to, isSlice := strings.Cut(text, ":"); isSlice {
		return step{kind: bySlice, indexes: []int{r.index(cmp.Or(from, "0")), r.index(cmp.Or(to, strconv.Itoa(math.MaxInt32)))}}
	}
	s := step{kind: byIndexes}
	for index := range strings.SplitSeq(text, ",") {
		s.indexes = append(s.indexes, r.index(index))
	}
	return s
}

func (r *pathReader) index(text string) int {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		r.fail(fmt.Errorf("%q in the JSON path is not an index", text))
	}
	return int(n)
}

// quoted reads a string in single or double quotes, if one comes next.
func (r *pathReader) quoted() (text string, ok bool) {
	quote := "'"
	if !r.accept(quote) {
		if quote = `"`; !r.accept(quote) {
			return "", false
		}
	}
	unescaped, ok := jsontext.AppendUnescaped(nil, []byte(strings.ReplaceAll(r.delimited(quote), `\'`, "'")))
	if !ok {
		r.unexpected()
	}
	return string(unescaped), ok
}

// delimited returns the text before the first closer that no backslash protects, and moves past both.
func (r *pathReader) delimited(closer string) string {
	start := r.rest
	for r.until(closer + `\`); len(r.rest) > 1 && r.rest[0] == '\\'; r.until(closer + `\`) {
		r.rest = r.rest[2:]
	}
	text := start[:len(start)-len(r.rest)]
	r.expect(closer)
	return text
}
