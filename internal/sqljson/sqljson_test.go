package sqljson

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

const shop = `{"n": null, "max": 2, "items": [{"p": 1, "t": "x"}, {"p": 2.50}, {"p": 3, "t": "Yes", "on": true}]}`

func TestPaths(t *testing.T) {
	for path, want := range map[string]string{
		`items[-1].t`:                            `"Yes"`,
		`$['items'][0:2].p`:                      `[1,2.50]`,
		`$..t`:                                   `["x","Yes"]`,
		`$.items[?(@.t)].p`:                      `[1,3]`,
		`$.items[?(!@.t)].p`:                     `[2.50]`,
		`$.items[?(@.p > $.max && @.p != 3)].p`:  `[2.50]`,
		`$.items[?(@.t == 'x' || @.on==true)].p`: `[1,3]`,
		`$.items[?(@.p in [2.5, 3])].p`:          `[2.50,3]`,
		`$..[?(@.t =~ /y.*/i)].p`:                `[3]`,
		`$.items.length()`:                       `3`,
		`$.n`:                                    "error",
		`lax $.n`:                                "empty",
		`$.max.x[*]`:                             "error",
		`LAX $.max.x[*]`:                         "[]",
	} {
		p, err := CompilePath(path)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		document, _ := new(Parser).Parse([]byte(shop))
		got := "empty"
		if v, err := p.Find(document); errors.Is(err, ErrNoValue) {
			got = "error"
		} else if v != nil {
			got = string(Append(nil, v))
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestRefusedPaths(t *testing.T) {
	for path, unsupported := range map[string]bool{
		``: false, `$.`: false, `$..`: false, `$[`: false, `$['a`: false, `$[a]`: false, `$[?(@.a ==)]`: false,
		`$.a.concat('x')`: true, `$[?(@.a subsetof [1])]`: true,
	} {
		if _, err := CompilePath(path); err == nil || errors.Is(err, ErrUnsupported) != unsupported {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func damaged(random *rand.Rand, text, letters string) string {
	for range random.IntN(3) {
		at := random.IntN(len(text))
		text = text[:at] + string(letters[random.IntN(len(letters))]) + text[at+random.IntN(2):]
	}
	return text
}

func TestParserAgreesWithPackageJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var parser Parser
	for range 20000 {
		text := damaged(random, `[{"a": -10.5e2, "b\n\u00e9": [true, null, {}], "a": 0.0000001}, "\ud83d\ude00", 0]`, `{}[]",:\ 01.e-tu`)
		var got, want any
		wantErr := json.NewDecoder(strings.NewReader(text)).Decode(&want)
		v, err := parser.Parse([]byte(text))
		if _, outOfRange := errors.AsType[*json.UnmarshalTypeError](wantErr); outOfRange || text[0] != '[' {
			continue
		}
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%s: got %v, want %v", text, err, wantErr)
		}
		if err == nil && (json.Unmarshal(Append(nil, v), &got) != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("%s: written as %s", text, Append(nil, v))
		}
	}
}

// A damaged path is refused, or gives JSON or ErrNoValue.
func TestDamagedPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	document, _ := new(Parser).Parse([]byte(shop))
	for range 20000 {
		path := damaged(random, `$..items[?(@.p in [1,3] || @['t'] =~ /x/)][-2:].keys()`, `$@.[]()'"\/*?:,!= 1`)
		if p, err := CompilePath(path); err == nil {
			if v, err := p.Find(document); !errors.Is(err, ErrNoValue) && !json.Valid(Append(nil, v)) {
				t.Fatalf("%s gives %s", path, Append(nil, v))
			}
		}
	}
}
