package scalar

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/display"
	"github.com/runnel-sql/runnel/internal/format/swar"
	"github.com/runnel-sql/runnel/internal/syntax"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

var twoHoursEast = time.FixedZone("", 2*60*60)

func typeOf(tb testing.TB, name string) types.Type {
	tb.Helper()
	t, err := syntax.ParseType("type", name)
	if err != nil {
		tb.Fatal(err)
	}
	return t
}

// read returns the value that text spells, or its error. It fails the test if a shortcut disagrees.
func read(tb testing.TB, t types.Type, text string) string {
	tb.Helper()
	parser, v := NewParser(t, twoHoursEast), vector.New(t)
	var got string
	if err := parser.Append(v, []byte(text)); err != nil {
		got = "error: " + err.Error()
	} else {
		got = string(display.Append(nil, v, 0, nil))
	}
	v.Reset()
	if _, padded := swar.Copy(nil, []byte(text)); parser.AppendPlain(v, padded, 0) == len(text) {
		if short := string(display.Append(nil, v, 0, nil)); short != got {
			tb.Fatalf("%q as %s is %s by the shortcut, and otherwise %s", text, t, short, got)
		}
	}
	return got
}

func TestSpellings(t *testing.T) {
	// A TIMESTAMP_LTZ is shown in UTC. What is wanted after `!` is part of an error.
	for name, cases := range map[string][][2]string{
		"INT": {
			{"42", "42"}, {" +3 ", "3"}, {"007", "7"}, {"-2147483648", "-2147483648"}, {"3.0", "3"}, {"3,0", "3"},
			{"1.5e2", "150"}, {"1200e-2", "12"}, {"0e-5", "0"}, {"1,234,567", "1234567"}, {"1.234.567", "1234567"},
			{"1 234", "1234"}, {"1'234", "1234"}, {"−5", "-5"},
			{"3.9", "!fraction"}, {"1.234", "!fraction"}, {"1e-60", "!fraction"}, {"2147483648", "!range"}, {"1e99", "!range"},
			{"1,234", "!ambiguous"}, {"1,23,4", "!not a number"}, {"1 2", "!not a number"}, {"0x10", "!not a number"},
			{"", "!not a number"}, {"-", "!not a number"}, {"NaN", "!not a number"},
		},
		"TINYINT": {{"127", "127"}, {"128", "!range"}, {"-129", "!range"}},
		"BIGINT":  {{"-9223372036854775808", "-9223372036854775808"}, {"9223372036854775808", "!range"}},
		"DOUBLE": {
			{"1.5e1", "15.0"}, {"-0.0", "-0.0"}, {".5", "0.5"}, {"1,5", "1.5"}, {"0,125", "0.125"}, {"1,234.5", "1234.5"},
			{"1.234,5", "1234.5"}, {"1234,567", "1234.567"}, {"NaN", "NaN"}, {"-Infinity", "-Infinity"},
			{"1e999", "!range"}, {"1_0", "!not a number"}, {"12%", "!not a number"}, {"-1,250", "!ambiguous"},
		},
		"FLOAT":          {{"0.1", "0.1"}, {"16777217", "1.6777216E7"}, {"1e39", "!range"}},
		"DECIMAL(6, 2)":  {{"2.675", "2.68"}, {"-7", "-7.00"}, {"1e2", "100.00"}, {"9999.995", "!range"}, {"10000", "!range"}},
		"DECIMAL(30, 2)": {{"1234567890123456789012.345", "1234567890123456789012.35"}},
		"BOOLEAN":        {{"true", "TRUE"}, {"False", "FALSE"}, {"YES", "TRUE"}, {"0", "FALSE"}, {"maybe", "!BOOLEAN"}, {"2", "!BOOLEAN"}},
		"STRING":         {{" é ", " é "}, {"caf\xe9", "!not UTF-8"}},
		"BYTES":          {{"aGk=", "hi"}, {"aGk", "hi"}, {"a!", "!Base64"}},
		"DATE": {
			{"2024-02-29", "2024-02-29"}, {"2021-6-3", "2021-06-03"}, {"2021/06/30", "2021-06-30"}, {"20210630", "2021-06-30"},
			{"30.06.2021", "2021-06-30"}, {"03.04.2026", "2026-04-03"}, {"30/06/2021", "2021-06-30"}, {"6/30/2021", "2021-06-30"},
			{"04/04/2026", "2026-04-04"}, {"3 Jun 2021", "2021-06-03"}, {"03-JUN-2021", "2021-06-03"},
			{"Thursday, June 3, 2021", "2021-06-03"}, {"2021-06-30 00:00:00", "2021-06-30"},
			{"03/04/2026", "!ambiguous"}, {"03-04-2026", "!ambiguous"}, {"30/06/21", "!not a valid DATE"},
			{"2023-02-29", "!not a valid DATE"}, {"06.30.2021", "!not a valid DATE"}, {"2021-06-30 10:00", "!time of day"},
			{"44377", "!unit"},
		},
		"TIME": {{"10:11:12.7899", "10:11:12"}, {"1:05 pm", "13:05:00"}, {"12:00 AM", "00:00:00"}, {"24:00:00", "!TIME"}},
		"TIMESTAMP(3)": {
			{"2026-03-04 05:06:07", "2026-03-04 05:06:07.000"}, {"2026-03-04T05:06:07.9999", "2026-03-04 05:06:07.999"},
			{"2026-03-04", "2026-03-04 00:00:00.000"}, {"04.03.2026 5:06", "2026-03-04 05:06:00.000"},
			{"2026-03-04T05:06:07Z", "2026-03-04 07:06:07.000"}, {"2026-03-04 05:06:07 -0130", "2026-03-04 08:36:07.000"},
			{"1969-12-31 23:59:59.9999", "1969-12-31 23:59:59.999"}, {"20260304T050607", "2026-03-04 05:06:07.000"},
			{"2026-03-04 05:06:60", "!not a valid"}, {"2026-03-04 05:06:07 EST", "!not a valid"}, {"1767225600000", "!unit"},
		},
		"TIMESTAMP(9)": {{"2026-03-04 05:06:07.1234567891", "2026-03-04 05:06:07.123456789"}},
		"TIMESTAMP_LTZ(0)": {
			{"2026-03-04 05:06:07.5", "2026-03-04 03:06:07"}, {"2026-03-04 05:06:07Z", "2026-03-04 05:06:07"},
			{"2026-03-04T05:06:07+05:30", "2026-03-03 23:36:07"}, {"Wed, 04 Mar 2026 05:06:07 GMT", "2026-03-04 05:06:07"},
		},
	} {
		for _, c := range cases {
			got := read(t, typeOf(t, name), c[0])
			if part, isError := strings.CutPrefix(c[1], "!"); isError && !strings.Contains(got, part) || !isError && got != c[1] {
				t.Errorf("%q as %s = %s, want %s", c[0], name, got, c[1])
			}
		}
	}
}

func shortcutTypes(tb testing.TB) (all []types.Type) {
	for _, name := range []string{
		"SMALLINT", "BIGINT", "DOUBLE", "FLOAT", "DECIMAL(18, 4)", "DECIMAL(3, 3)", "BOOLEAN", "DATE", "TIMESTAMP(2)", "TIMESTAMP_LTZ(6)",
	} {
		all = append(all, typeOf(tb, name))
	}
	return all
}

func TestShortcutsAgreeWithTheLongWay(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	digits := func(most int) string {
		return fmt.Sprintf("%019d%019d", rng.Int64(), rng.Int64())[38-1-rng.IntN(most):]
	}
	all := shortcutTypes(t)
	for range 2000 {
		stamp := []byte(time.Unix(rng.Int64N(1<<33)-1<<32, 0).UTC().Format(time.DateTime) + "." + digits(9) + "Z"[:rng.IntN(2)])
		if rng.IntN(2) == 0 {
			stamp[rng.IntN(len(stamp))] = "09:-/ T\xb1"[rng.IntN(8)]
		}
		number := "-"[:rng.IntN(2)] + digits(20)
		fraction := "-"[:rng.IntN(2)] + digits(10) + "." + digits(12)
		for _, typ := range all {
			for _, text := range []string{number, fraction, string(stamp), string(stamp[:10]), string(stamp[:19])} {
				read(t, typ, text)
			}
		}
		want, _ := strconv.ParseFloat(fraction, 64)
		_, padded := swar.Copy(nil, []byte(fraction))
		if got, end := ReadDouble(padded, 0); end >= 0 && math.Float64bits(got) != math.Float64bits(want) || end < 0 && len(fraction) < 16 {
			t.Fatalf("ReadDouble(%s) = %v, %d", fraction, got, end)
		}
	}
}

func FuzzShortcuts(f *testing.F) {
	for _, seed := range []string{"-12.50", "1.234,5", "2026-03-04T05:06:07.25Z", "3 Jun 2021 1:05 pm +02", "true"} {
		f.Add(seed)
	}
	all := shortcutTypes(f)
	f.Fuzz(func(t *testing.T, text string) {
		for _, typ := range all {
			read(t, typ, text)
		}
	})
}

func TestDecimalNotations(t *testing.T) {
	typ := types.DecimalOf(20, 10)
	for _, want := range [][3]string{
		{"1E+2", "100", "100.0000000000"}, {"-1.2E+3", "-1200", "-1200.0000000000"}, {"101", "101", "101.0000000000"},
		{"0", "0", "0.0000000000"}, {"1.5", "1.5", "1.5000000000"}, {"0.000001", "0.000001", "0.0000010000"},
		{"1.25E-7", "0.000000125", "0.0000001250"}, {"-1E-8", "-0.00000001", "-0.0000000100"},
	} {
		parser, v := NewParser(typ, nil), vector.New(typ)
		if err := parser.Append(v, []byte(want[0])); err != nil {
			t.Fatal(err)
		}
		for notation, text := range want {
			if got := (Printer{Decimals: Notation(notation)}).Append([]byte("0."), v, 0); string(got) != "0."+text {
				t.Errorf("got %s, want 0.%s", got, text)
			}
		}
	}
}
