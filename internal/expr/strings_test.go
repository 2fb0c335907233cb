package expr

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/vector"
)

// overColumn applies a function to a column and some constants.
func overColumn(t *testing.T, name string, column *vector.Vector, constants ...Expr) (*vector.Vector, error) {
	t.Helper()
	call, err := Resolve(Env{}, name, append([]Expr{NewColumn(0, "x", column.Type)}, constants...)...)
	if err != nil {
		t.Fatal(err)
	}
	program, err := Compile(Env{}, []Expr{call})
	if err != nil {
		t.Fatal(err)
	}
	results, err := program.Eval(&vector.Batch{Columns: []*vector.Vector{column}, Len: column.Len()})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func randomTexts(random *rand.Rand, letters string, longest int) *vector.Vector {
	texts, runes := vector.New(stringType), []rune(letters)
	for range 300 {
		text := make([]rune, random.IntN(longest+1))
		for i := range text {
			text[i] = runes[random.IntN(len(runes))]
		}
		if random.IntN(20) == 0 {
			texts.AppendNull()
		} else {
			texts.AppendString(string(text))
		}
	}
	return texts
}

// holdTo compares a function of random texts with a plain model of it, which spells its value in SQL.
func holdTo(t *testing.T, texts *vector.Vector, model func(text string) string, name string, constants ...Expr) {
	t.Helper()
	results, err := overColumn(t, name, texts, constants...)
	if err != nil {
		t.Fatal(err)
	}
	for i := range texts.Len() {
		want := "NULL"
		if !texts.IsNull(i) {
			want = model(string(texts.Bytes(i)))
		}
		if got := valueText(results, i); got != want {
			t.Fatalf("%s of %q, %v: got %s, want %s", name, texts.Bytes(i), constants, got, want)
		}
	}
}

func TestStringShortcutsAgreeWithModels(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, letters := range []string{"/.aA", "@AZ[`az{/", "aaaaaaaaaaaaaaaaaaaZ/é日"} {
		texts := randomTexts(random, letters, 90)
		holdTo(t, texts, func(s string) string { return "'" + strings.ToLower(s) + "'" }, "LOWER")
		holdTo(t, texts, func(s string) string { return "'" + strings.ToUpper(s) + "'" }, "UPPER")
		holdTo(t, texts, func(s string) string { return strconv.Itoa(len([]rune(s))) }, "CHAR_LENGTH")
		for _, n := range []int{0, 1, 3, 9, 20, 70} {
			holdTo(t, texts, func(s string) string {
				if pieces := strings.Split(s, "/"); s != "" && n < len(pieces) {
					return "'" + pieces[n] + "'"
				}
				return "NULL"
			}, "SPLIT_INDEX", String("/"), Int(intType, int64(n)))
			holdTo(t, texts, func(s string) string {
				runes := []rune(s)
				return "'" + string(runes[min(n, len(runes)):min(n+11, len(runes))]) + "'"
			}, "SUBSTRING", Int(intType, int64(n+1)), Int(intType, 11))
		}
	}
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	texts, patterns := randomTexts(random, "abé", 6), randomTexts(random, "abé%%_", 5)
	for i := range patterns.Len() {
		pattern := string(patterns.Bytes(i))
		model := regexp.MustCompile("^" + strings.NewReplacer("%", ".*", "_", ".").Replace(pattern) + "$")
		holdTo(t, texts, func(s string) string { return strings.ToUpper(fmt.Sprint(model.MatchString(s))) }, "LIKE", String(pattern))
	}
}

func TestHugeResultsAreRefused(t *testing.T) {
	texts, most := vector.New(stringType), Int(bigintType, math.MaxInt64)
	texts.AppendString(strings.Repeat("a", 1<<10))
	long := String(strings.Repeat("b", 1<<17))
	for name, constants := range map[string][]Expr{
		"REPEAT": {most}, "LPAD": {most, String("xy")}, "REPLACE": {String("a"), long}, "REGEXP_REPLACE": {String("."), long},
	} {
		if _, err := overColumn(t, name, texts, constants...); !errors.Is(err, errValueTooLarge) {
			t.Errorf("%s: got %v, want the size limit", name, err)
		}
	}
}

func TestRoundFollowsTheShortestDigits(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	numbers := vector.New(doubleType)
	for range 3000 {
		numbers.Floats = append(numbers.Floats, float64(random.Int64N(2e6)-1e6)*5/math.Pow10(random.IntN(9)), random.NormFloat64()*1e3)
	}
	for _, digits := range []int{0, 1, 2, 5, 13, 30} {
		results, err := overColumn(t, "ROUND", numbers, Int(intType, int64(digits)))
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range numbers.Floats {
			exact, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'f', -1, 64))
			if want, _ := strconv.ParseFloat(exact.FloatString(digits), 64); results.Floats[i] != want {
				t.Fatalf("ROUND(%v, %d): got %v, want %v", x, digits, results.Floats[i], want)
			}
		}
	}
}
