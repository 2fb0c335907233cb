package regex

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func allMatches(t *testing.T, m *Matcher, text string) (bounds [][]int) {
	t.Helper()
	for m.Reset([]byte(text)); ; {
		found, err := m.Next()
		if err != nil {
			t.Fatal(err)
		}
		if !found {
			return bounds
		}
		bounds = append(bounds, slices.Clone(m.bounds))
	}
}

func TestJavaMeaning(t *testing.T) {
	for _, c := range []struct{ pattern, text, want string }{
		{`a*`, "baac", "<>b<aa><>c<>"},
		{`b$`, "ab\n", "a<b>\n"},
		{`b$`, "ab\r\n", "a<b>\r\n"},
		{`b\z`, "ab\n", "ab\n"},
		{`(?m)^`, "a\r\nb\n", "<>a\r\n<>b\n"},
		{`(?m)\w$`, "a\rb\nc", "<a>\r<b>\n<c>"},
		{`a.b`, "a\rb a-b", "a\rb <a-b>"},
		{`(?s)a.b`, "a\rb", "<a\rb>"},
		{`(?i)é|k`, "ÉéK\u212a", "É<é><K>\u212a"},
		{`(?iu)é`, "Éé", "<É><é>"},
		{`(a(?i)b)c`, "aBc aBC", "<aBc> aBC"},
		{`\bb`, "éb b", "éb <b>"},
		{`\s`, "a\vb\u00a0", "a<\v>b\u00a0"},
		{`(?U)\w+`, "né!", "<né>!"},
		{`[a-z&&[^aeiou]]+`, "strong", "<str>o<ng>"},
		{`[]a-]+`, "b]-a", "b<]-a>"},
		{`[^\d[x]]`, "1xy", "1x<y>"},
		{`\p{Alpha}\p{IsGreek}\PL`, "aβ1", "<aβ1>"},
		{`\Q.*\E+`, "a.**", "a<.**>"},
		{`\x41\u00e9\0101\uD83D\uDE00\cA`, "AéA😀\x01", "<AéA😀\x01>"},
		{"(?x) a \\  b # note\n c", "a bc", "<a bc>"},
		{`\d+(?=ms)`, "é 15ms 7s", "é <15>ms 7s"},
		{`(?<!a)b`, "abb", "ab<b>"},
		{`(?<x>ab)(c)\k<x>\2`, "abcabc", "<abcabc>"},
		{`a++a`, "aaa", "aaa"},
		{`a{1001}`, "aa", "aa"},
		{`\R`, "\r\n\n", "<\r\n><\n>"},
		{`(a|aa)+b|c`, strings.Repeat("a", 80) + "cc", strings.Repeat("a", 80) + "<c><c>"},
	} {
		m, err := Compile(c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		got, copied := "", 0
		for _, bounds := range allMatches(t, m, c.text) {
			got += c.text[copied:bounds[0]] + "<" + c.text[bounds[0]:bounds[1]] + ">"
			copied = bounds[1]
		}
		if got += c.text[copied:]; got != c.want {
			t.Errorf("%s: got %q, want %q", c.pattern, got, c.want)
		}
	}
}

func TestRefusedPatterns(t *testing.T) {
	for _, pattern := range []string{`(`, `)`, `[a`, `[]`, `*`, `a**`, `a{`, `a{2,1}`, `\`, `\y`, `[z-a]`, `(?z)`, `\k<x>`, `\xg1`} {
		if _, err := Compile(pattern); err == nil || errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: got %v, want a syntax error", pattern, err)
		}
	}
	for _, pattern := range []string{`\X`, `\p{InGreek}`, strings.Repeat("(", 500)} {
		if _, err := Compile(pattern); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%s: got %v, want ErrUnsupported", pattern, err)
		}
	}
}

func randomPattern(random *rand.Rand, depth int) string {
	atoms := []string{"a", "b", "ab", "é", "=", ".", "[ab]", "[^a]", "[^é]", "[aA]", `\d`, `\A`, `\z`, "abc"}
	counts := []string{"", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}"}
	var pattern strings.Builder
	for range 1 + random.IntN(3) {
		atom := "(?:" + atoms[random.IntN(len(atoms))] + ")"
		if depth > 0 && random.IntN(3) == 0 {
			atom = "(" + randomPattern(random, depth-1) + ")"
		}
		pattern.WriteString(atom + counts[random.IntN(len(counts))])
	}
	if random.IntN(4) == 0 {
		return pattern.String() + "|" + randomPattern(random, 0)
	}
	return pattern.String()
}

// The first match is held to package regexp itself, and later ones to the engine built on it.
func TestAgreesWithPackageRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []string{"a", "a", "b", "c", "A", "é", "è", "=", "1", "\n", "\xff"}
	for range 3000 {
		pattern := randomPattern(random, 2)
		m, err := Compile(pattern)
		if err != nil {
			t.Fatalf("%s: %v", pattern, err)
		}
		linear, _ := Compile(pattern)
		linear.quick = nil
		reference := regexp.MustCompile(pattern)
		for range 12 {
			text := ""
			for range random.IntN(10) {
				text += letters[random.IntN(len(letters))]
			}
			got := allMatches(t, m, text)
			if want := reference.FindStringSubmatchIndex(text); !slices.Equal(append(got, nil)[0], want) {
				t.Fatalf("%s in %q: got %v, want %v first", pattern, text, got, want)
			}
			if want := allMatches(t, linear, text); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%s in %q: got %v, want %v", pattern, text, got, want)
			}
		}
	}
}

func BenchmarkFind(b *testing.B) {
	const pattern = `[?&]session=([^&]*)`
	text := []byte("https://example.org/some/long/path/to/item?q=1&session=5559138")
	m, _ := Compile(pattern)
	b.Run("regex", func(b *testing.B) {
		for b.Loop() {
			_, _ = m.Find(text)
		}
	})
	re := regexp.MustCompile(pattern)
	b.Run("regexp", func(b *testing.B) {
		for b.Loop() {
			re.FindSubmatchIndex(text)
		}
	})
}
