package sqltest

import (
	"reflect"
	"testing"
)

func TestParse(t *testing.T) {
	got := Parse("SET a;\n\nSELECT 1;\n---- ordered\n[1]\n\nSET b;\n\nSELECT x;\n----\nerror: no x\n")
	want := []Case{
		{Line: 3, Script: "SET a;\nSELECT 1;\n", Ordered: true, Rows: []string{"[1]"}},
		{Line: 9, Script: "SET a;\nSET b;\nSELECT x;\n", Fails: true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		output, rows    string
		ordered, passes bool
	}{
		{`{"a":2}` + "\n" + `{"a":1.0}`, "[1]\n[2]", false, true},
		{`{"a":2}` + "\n" + `{"a":1}`, "[1]\n[2]", true, false},
		{`{"a":1}` + "\n" + `{"a":1}`, "[1]", false, false},
		{`{"$op":"+I","a":1}` + "\n" + `{"$op":"-U","a":1}` + "\n" + `{"$op":"+U","a":2}`, "[2]", false, true},
		{`{"$op":"-D","a":1}`, "", false, false},
		{`{"a":0.30000000000000004}`, "[0.3]", false, true},
		{`{"a":100000000000001}`, "[100000000000002]", false, false},
		{`{"a":{"x":[true]}}`, `[{"x": [1]}]`, false, false},
		{`{"a":1`, "[1]", false, false},
	} {
		if err := (Case{Rows: lines(c.rows), Ordered: c.ordered}).Check(c.output); (err == nil) != c.passes {
			t.Errorf("%s against %s: %v", c.output, c.rows, err)
		}
	}
}
