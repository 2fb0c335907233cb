package sqltest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
)

// row is a JSON array whose numbers are json.Number.
type row []any

func (r row) String() string {
	text, _ := json.Marshal(r) // it was decoded from JSON
	return string(text)
}

// Check returns an error unless output, in the form of `--output jsonl`, amounts to the case's rows.
func (c Case) Check(output string) error {
	got, err := finalRows(output)
	if err != nil {
		return err
	}
	want := make([]row, len(c.Rows))
	for i, line := range c.Rows {
		if err := decoder(line).Decode(&want[i]); err != nil {
			return fmt.Errorf("expected row %s: %w", line, err)
		}
	}
	if c.Ordered && !slices.EqualFunc(got, want, sameRow) {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	var missing []row
	for _, wanted := range want {
		if at := slices.IndexFunc(got, func(r row) bool { return sameRow(r, wanted) }); at >= 0 {
			got = slices.Delete(got, at, at+1)
		} else {
			missing = append(missing, wanted)
		}
	}
	if len(got)+len(missing) > 0 {
		return fmt.Errorf("extra %v, missing %v", got, missing)
	}
	return nil
}

func decoder(text string) *json.Decoder {
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	return d
}

// finalRows applies a changelog. To retract a row that was never added is an error.
func finalRows(output string) ([]row, error) {
	var rows []row
	places := map[string][]int{}
	for _, line := range lines(output) {
		r, retracts, err := decodeChange(line)
		if err != nil {
			return nil, fmt.Errorf("output line %s: %w", line, err)
		}
		key := r.String()
		switch held := places[key]; {
		case !retracts:
			places[key], rows = append(held, len(rows)), append(rows, r)
		case len(held) == 0:
			return nil, fmt.Errorf("retraction of a row that was never added: %v", r)
		default:
			rows[held[len(held)-1]], places[key] = nil, held[:len(held)-1]
		}
	}
	return slices.DeleteFunc(rows, func(r row) bool { return r == nil }), nil
}

// decodeChange returns the values of an object in the order of their keys.
func decodeChange(line string) (values row, retracts bool, err error) {
	d := decoder(line)
	if _, err := d.Token(); err != nil {
		return nil, false, err
	}
	for values = (row{}); d.More(); {
		key, err := d.Token()
		var value any
		if err == nil {
			err = d.Decode(&value)
		}
		if err != nil {
			return nil, false, err
		}
		if key == "$op" {
			retracts = value == "-U" || value == "-D"
		} else {
			values = append(values, value)
		}
	}
	_, err = d.Token()
	return values, retracts, err
}

func sameRow(got, want row) bool { return slices.EqualFunc(got, want, same) }

func same(got, want any) bool {
	switch want := want.(type) {
	case []any:
		got, ok := got.([]any)
		return ok && sameRow(got, want)
	case map[string]any:
		got, ok := got.(map[string]any)
		return ok && maps.EqualFunc(got, want, same)
	case json.Number:
		got, ok := got.(json.Number)
		return ok && sameNumber(string(got), string(want))
	}
	return got == want
}

// sameNumber lets what looks like a computed DOUBLE differ in its last bits, as sums in another order do.
func sameNumber(got, want string) bool {
	a, _ := new(big.Rat).SetString(got)
	b, _ := new(big.Rat).SetString(want)
	if a.Cmp(b) == 0 {
		return true
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	digits := max(significantDigits(got), significantDigits(want))
	return strings.ContainsAny(want, ".eE") && 10 < digits && digits <= 18 && math.Abs(x-y) <= 1e-11*math.Abs(y)
}

func significantDigits(number string) int {
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	return len(strings.TrimLeft(strings.Replace(mantissa, ".", "", 1), "-0"))
}
