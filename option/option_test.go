package option

import (
	"fmt"
	"maps"
	"testing"
	"time"
)

var (
	path     = String("path").Alias("dir").Required()
	interval = Duration("interval").Default("10 s")
	size     = Size("size")
	kind     = Enum("fields.*.kind", "random", "sequence")
	pin      = Int("pin", 0, 9999).Secret()
	spec     = Spec{path, interval, size, kind, pin}
)

func TestCheckNamesTheMistake(t *testing.T) {
	for want, values := range map[string]Values{
		"<nil>":                         {"dir": "x", "fields.a.b.kind": "Random"},
		"the option 'path' is required": {},
		`unknown option 'pth'; did you mean "path"?`:                                                 {"pth": "x"},
		`unknown option 'fields.a.b.knid'; did you mean "fields.a.b.kind"?`:                          {"fields.a.b.knid": "x"},
		"option 'pin' cannot be '******': expected a whole number from 0 to 9999":                    {"pin": "12345"},
		"option 'size' cannot be '99999999 tb': expected a size such as '64 kb', '128 mb' or '2 gb'": {"size": "99999999 tb"},
	} {
		if got := fmt.Sprint(spec.Check(values)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestValuesAreReadAsFlinkWritesThem(t *testing.T) {
	values := Values{"dir": "x", "size": "2 MB", "fields.a.kind": "SEQUENCE", "pin": "1234"}
	if path.Get(values) != "x" || size.Get(values) != 2<<20 || interval.Get(values) != 10*time.Second ||
		!maps.Equal(kind.All(values), map[string]string{"a": "sequence"}) || spec.Redact(values)["pin"] != Mask {
		t.Errorf("misread %v", values)
	}
	for text, want := range map[string]time.Duration{"250": 250 * time.Millisecond, "3min": 3 * time.Minute, " 1 D ": 24 * time.Hour} {
		if got := interval.Get(Values{"interval": text}); got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}
