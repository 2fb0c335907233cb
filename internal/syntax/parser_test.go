package syntax

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/types"
)

// dump writes a tree compactly, leaving out positions and zero fields.
func dump(node any) string {
	switch n := node.(type) {
	case *Name:
		return n.String()
	case Ident:
		return n.Name
	case *Keyword:
		return n.Word
	case types.Type:
		return n.String()
	case *TypeName:
		return n.Type.String()
	case *Interval:
		return fmt.Sprintf("%d:%s-%s", n.Value, n.From, n.To)
	case *Literal:
		if n.Kind == NullLiteral || n.Kind >= StringLiteral {
			return fmt.Sprintf("%d%q", n.Kind, n.Value)
		}
		return n.Value
	case *Call:
		rest := *n
		rest.Name, rest.Args = "", nil
		return n.Name + dump(n.Args) + strings.TrimSuffix(dump(rest), "{}")
	}
	return dumpValue(reflect.Indirect(reflect.ValueOf(node)))
}

func dumpValue(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i).Interface()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case reflect.Struct:
		for i := range v.NumField() {
			if name := v.Type().Field(i).Name; name != "Pos" && !v.Field(i).IsZero() {
				parts = append(parts, name+":"+dump(v.Field(i).Interface()))
			}
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(v)
}

func TestExpressions(t *testing.T) {
	for _, c := range [][2]string{
		{"1 + 2 * -3 - -a", "-(+(1, *(2, -3)), NEGATE(a))"},
		{"NOT a = 1 AND b AND c OR d IS NOT UNKNOWN", "OR(AND(NOT(=(a, 1)), b, c), IS NOT NULL(d))"},
		{"a NOT BETWEEN 1 AND 2 AND b != c", "AND(NOT(BETWEEN(a, 1, 2)), <>(b, c))"},
		{"a || b NOT LIKE c ESCAPE d", "NOT(LIKE(||(a, b), c, d))"},
		{"a + 1 IS DISTINCT FROM b IS TRUE", "IS TRUE(IS DISTINCT FROM(+(a, 1), b))"},
		{"(a, b) IN ((1, 2))", "IN(ROW(a, b), ROW(1, 2))"},
		{"(a, b) OVERLAPS (c, d)", "OVERLAPS(a, b, c, d)"},
		{"a >= ANY (VALUES 1)", "SOME(a, >=, {Query:{Body:{Rows:((1))}}})"},
		{"((VALUES 1) + 2)", "+({Query:{Body:{Rows:((1))}}}, 2)"},
		{"a.`b``c`[1].order", "{Of:ITEM(a.b`c, 1) Name:order}"},
		{"CASE a WHEN 1, 2 THEN b END", "{Operand:a Whens:({When:1 Then:b}, {When:2 Then:b})}"},
		{"trim(leading from a)", `TRIM(LEADING, 5" ", a)`},
		{"POSITION(a IN b FROM 2)", "POSITION(a, b, 2)"},
		{"OVERLAY(a PLACING b FROM 1 FOR 2)", "OVERLAY(a, b, 1, 2)"},
		{"CEILING(a TO DAYS)", "CEIL(a, DAY)"},
		{"LEFT(value, interval)", "LEFT(value, interval)"},
		{"CAST(a AS ROW<x INT NOT NULL ARRAY 'doc', y MAP<STRING, DEC(5)>>)", "CAST(a, ROW<`x` ARRAY<INT NOT NULL>, `y` MAP<STRING, DECIMAL(5, 0)>>)"},
		{"TRY_CAST(a AS TIMESTAMP(3) WITH LOCAL TIME ZONE)", "TRY_CAST(a, TIMESTAMP_LTZ(3))"},
		{"COUNT(DISTINCT a) FILTER (WHERE b)", "COUNT(a){Distinct:true Filter:b}"},
		{"SUM(a) OVER (w ORDER BY b DESC ROWS 2 PRECEDING)",
			"SUM(a){Over:{Base:w OrderBy:({Expr:b Desc:true}) Frame:{Rows:true Start:{Kind:1 Offset:2} End:{Kind:2}}}}"},
		{"JSON_VALUE(a, b RETURNING INT DEFAULT 1 ON ERROR)", `JSON_VALUE(a, b, INT, NULL, 0"", DEFAULT, 1)`},
		{"JSON_QUERY(a, b WITH ARRAY WRAPPER EMPTY ARRAY ON EMPTY)", "JSON_QUERY(a, b, STRING, UNCONDITIONAL, EMPTY ARRAY, NULL)"},
		{"JSON_OBJECT(KEY a VALUE b ABSENT ON NULL)", "JSON_OBJECT(ABSENT ON NULL, a, b)"},
		{"JSON_ARRAY(NULL NULL ON NULL)", `JSON_ARRAY(NULL ON NULL, 0"")`},
		{"INTERVAL '-1 02:03:04.5' DAY(3) TO SECOND", "-93784500:DAY-SECOND"},
		{"INTERVAL -'1-6' YEAR TO MONTH", "-18:YEAR-MONTH"},
		{"INTERVAL n MINUTES", "*(n, 60000:MINUTE-MINUTE)"},
		{"'it''s' -- comment\r\n ' on'", `5"it's on"`},
		{`U&'#00e9#D83D#DE00#+01F600##' UESCAPE '#'`, `5"é😀😀#"`},
		{`e'\x61\141\u0061\n\\'`, `5"aaa\n\\"`},
		{"x'4869'", `6"Hi"`},
	} {
		p := newParser("test", c[0])
		if got := dump(p.expr()); p.err != nil || !p.atEnd() || got != c[1] {
			t.Errorf("%s\n got %s, %v\nwant %s", c[0], got, p.err, c[1])
		}
	}
}

var statementCases = [][2]string{
	{"\ufeffTABLE a UNION ALL TABLE b INTERSECT TABLE c LIMIT 1;;",
		"{Body:{Op:UNION All:true Left:{Items:({Expr:{}}) From:{Name:a}} Right:{Op:INTERSECT " +
			"Left:{Items:({Expr:{}}) From:{Name:b}} Right:{Items:({Expr:{}}) From:{Name:c}}}} Limit:1}"},
	{"SELECT a.* FROM a /*+ OPTIONS('k' = 'v') */ LEFT OUTER JOIN b FOR SYSTEM_TIME AS OF a.t x USING (k) GROUP BY ()",
		"{Body:{Items:({Expr:{Qualifier:(a)}}) From:{Kind:1 Left:{Name:a Hints:({Name:OPTIONS Options:({Key:k Value:v})})} " +
			"Right:{Table:{Name:b AsOf:a.t} Alias:x} Using:(k)} GroupBy:(ROW())}}"},
	{"SELECT 1 FROM TABLE(SESSION(DATA => TABLE t PARTITION BY k, DESCRIPTOR(ts)))",
		"{Body:{Items:({Expr:1}) From:{Call:SESSION({Table:{Name:t} PartitionBy:(k)}, DESCRIPTOR(ts)){ArgNames:(DATA, )}}}}"},
	{"SELECT 1 FROM t MATCH_RECOGNIZE (AFTER MATCH SKIP TO FIRST B PATTERN (A*? B{2,}) DEFINE B AS TRUE)",
		"{Body:{Items:({Expr:1}) From:{Input:{Name:t} Skip:2 SkipTo:B Pattern:({Variable:A Max:-1 Reluctant:true}, " +
			"{Variable:B Min:2 Max:-1}) Define:({Expr:TRUE Alias:B})}}}"},
	{"CREATE TABLE t (a INT PRIMARY KEY NOT ENFORCED, b AS a+1, c BIGINT METADATA VIRTUAL, WATERMARK FOR b AS b) LIKE u (EXCLUDING ALL)",
		"{Name:t Columns:({Name:a Type:INT}, {Name:b Computed:+(a, 1) ComputedText:a+1}, {Name:c Type:BIGINT Metadata:c Virtual:true}) " +
			"Watermark:{Column:b Expr:b Text:b} PrimaryKey:(a) Like:{Table:u Options:({Strategy:EXCLUDING Feature:ALL})}}"},
	{"EXECUTE STATEMENT SET BEGIN INSERT OVERWRITE t PARTITION (p = 1) (a) (VALUES (ROW(1, 2))); END",
		"{Inserts:({Table:t Overwrite:true Partition:({Expr:1 Alias:p}) Columns:(a) Query:{Body:{Body:{Rows:((1, 2))}}}})}"},
	{"SET table.exec.state.ttl = 10 s;", "{Option:{Key:table.exec.state.ttl Value:10 s}}"},
	{"SHOW TABLES IN db NOT LIKE 'a%'", "{What:TABLES Name:db Like:{Pattern:a% Not:true}}"},
	{"DROP DATABASE IF EXISTS db CASCADE", "{Kind:DATABASE Name:db IfExists:true Cascade:true}"},
	{"CREATE CATALOG c WITH ('type' = 'x')", "{Name:c Options:({Key:type Value:x})}"},
}

func TestStatements(t *testing.T) {
	for _, c := range statementCases {
		if s, err := Parse("test", c[0]); err != nil || dump(s) != "("+c[1]+")" {
			t.Errorf("%s\n got %s, %v\nwant (%s)", c[0], dump(s), err, c[1])
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range [][2]string{
		{"SELEC 1", `1:1: expected a statement, found "SELEC"; did you mean "SELECT"?`},
		{"SELECT é,\r\n\tb FORM t\r\n", "2:4: unexpected \"FORM\"; did you mean \"FROM\"?\n  \tb FORM t\n  \t  ^"},
		{"SELECT * FORM t", `1:10: expected ";", found "FORM"; did you mean "FROM"?`},
		{"CREATE TABLE t (a STRNG)", `1:19: expected a type, found "STRNG"; did you mean "STRING"?`},
		{"CREATE TABLE t (a TEXT)", "write STRING"},
		{"CREATE TABLE t (order INT)", "write `order`"},
		{"CREATE TABLE t (a INT, WATERMRK FOR a AS a)", `did you mean "WATERMARK"?`},
		{"CREATE TABLE t (a DECIMAL(5, 6))", "from 0 to 5"},
		{"CREATE TABLE t (a INT, PRIMARY KEY (a))", "add NOT ENFORCED"},
		{"CREATE FUNCTION f AS 'x'", "FUNCTION is not supported"},
		{"SELECT /*+ BROADCAST(t), state_ttl('t' = '1d') */ a FROM t", "1:26: the hint STATE_TTL is not supported"},
		{"SELECT a, FROM t", `1:11: expected an expression, found "FROM"`},
		{"SELECT 'a", "1:8: this ' is never closed"},
		{`SELECT "a"`, "single quotes"},
		{"SELECT 1 /* a", "no closing */"},
		{"SELECT '\xff'", "not UTF-8"},
		{"SELECT INTERVAL '1:61' HOUR TO MINUTE", "write it like '5:10'"},
		{"SELECT INTERVAL '1' DAY TO YEAR", "cannot run from DAY to YEAR"},
		{"CREATE TABLE t WITH ('password' = 'it''s' 'url' = 'x://u:pw@h')", "('password' = '*****' 'url' = 'x://u:**@h')"},
		{"SELECT " + strings.Repeat("(", 100_000), "nested more than"},
		{"SELECT " + strings.Repeat("NOT ", 100_000), "nested more than"},
		{"SELECT 1" + strings.Repeat("+1", 100_000), "operations are chained"},
		{"SELECT ((1" + strings.Repeat(strings.Repeat("+1", 2000)+")", 2), "operations are chained"},
		{"SELECT 1" + strings.Repeat(" UNION SELECT 1", 10_000), "operations are chained"},
	} {
		_, err := Parse("test", c[0])
		if err == nil || !strings.Contains(err.Error(), c[1]) || len(err.Error()) > 500 {
			t.Errorf("%.80s\n got %.600v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestLongFlatListsAreAccepted(t *testing.T) {
	text := "SELECT a" + strings.Repeat(", a + 1", 10_000) + " FROM t WHERE a = 0" + strings.Repeat(" OR a = 1", 10_000)
	if _, err := Parse("test", text); err != nil {
		t.Error(err)
	}
}

func TestUnfinished(t *testing.T) {
	for text, want := range map[string]bool{
		"": false, "-- note": false, "SELECT 1": true, "SELECT 1; -- note": false, "SELECT ';": true, "SELEC 1;": false,
		"EXECUTE STATEMENT SET BEGIN INSERT INTO t VALUES 1;": true, "BEGIN STATEMENT SET; INSERT INTO t VALUES 1; END;": false,
	} {
		if got := Unfinished(text); got != want {
			t.Errorf("Unfinished(%q) = %v", text, got)
		}
	}
}

func TestOneLine(t *testing.T) {
	if got, want := OneLine(" SELECT a, -- note\n  '--  x'/* y */FROM t;\n"), "SELECT a, '--  x' FROM t;"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range statementCases {
		f.Add(c[0])
	}
	f.Add(`SELECT INTERVAL '1.5' SECOND, U&'\0041', e'\n', JSON_VALUE(a, b), CAST(a AS ROW<b INT>), f(x) OVER (ROWS 1 PRECEDING)`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("test", text); err != nil && !strings.HasPrefix(err.Error(), "test:") {
			t.Errorf("the error has no place: %v", err)
		}
	})
}
