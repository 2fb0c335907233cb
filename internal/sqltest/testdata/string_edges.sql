-- String functions at the edges of their domains.
SELECT i, j, INSTR(s, 'b', i) a, INSTR(s, 'b', i, j) b, INSTR(s, '', i, j) c
FROM (VALUES ('abcabéb', 0, 2), ('abcabéb', -2, 1), ('abcabéb', -1, 3), ('abcabéb', 2, 2), ('abcabéb', 3, 5)) AS t(s, i, j);
----
[-1, 3, 7, 2, 8]
[-2, 1, 5, 5, 8]
[0, 2, 0, 0, 0]
[2, 2, 2, 5, 1]
[3, 5, 5, 0, 1]

SELECT s, UPPER(s) a, LOWER(s) b, INITCAP(s) c, ASCII(s) d, IS_ALPHA(s) e, IS_DIGIT(s) f, IS_DECIMAL(s) g,
  REPLACE(s, '', '-') h, SPLIT(s, '') i, SPLIT_INDEX(s, '', 1) j, HASH_CODE(s) k, TRANSLATE(s, 'éaa', 'X') l
FROM (VALUES (CAST('éa İx' AS STRING)), ('ΟΔΟΣ ﬁn'), ('1e5'), (' 1.5d '), ('NaN'), ('0x1p3'), ('éa'), (''), ('a  b'),
  ('+1'), ('.'), ('Infinity')) AS t(s);
----
[" 1.5d ", " 1.5D ", " 1.5d ", " 1.5d ", 32, false, false, true, "- -1-.-5-d- -", [" ", "1", ".", "5", "d", " "], "1.5d", 962809812, " 1.5d "]
["", "", "", "", 0, false, false, false, "-", [], null, 0, ""]
["+1", "+1", "+1", "+1", 43, false, false, true, "-+-1-", ["+", "1"], null, 1382, "+1"]
[".", ".", ".", ".", 46, false, false, false, "-.-", ["."], null, 46, "."]
["0x1p3", "0X1P3", "0x1p3", "0x1p3", 48, false, false, true, "-0-x-1-p-3-", ["0", "x", "1", "p", "3"], null, 47954540, "0x1p3"]
["1e5", "1E5", "1e5", "1e5", 49, false, false, true, "-1-e-5-", ["1", "e", "5"], null, 50273, "1e5"]
["Infinity", "INFINITY", "infinity", "Infinity", 73, true, false, true, "-I-n-f-i-n-i-t-y-", ["I", "n", "f", "i", "n", "i", "t", "y"], null, 237817416, "Infinity"]
["NaN", "NAN", "nan", "Nan", 78, true, false, true, "-N-a-N-", ["N", "a", "N"], null, 78043, "NN"]
["a  b", "A  B", "a  b", "A  B", 97, false, false, false, "-a- - -b-", ["a", " ", " ", "b"], "", 2921569, "  b"]
["éa İx", "ÉA İX", "éa i̇x", "éA İX", -61, false, false, false, "-é-a- -İ-x-", ["é", "a", " ", "İ", "x"], "İx", 218110416, "X İx"]
["éa", "ÉA", "éa", "éA", -61, true, false, false, "-é-a-", ["é", "a"], null, 7320, "X"]
["ΟΔΟΣ ﬁn", "ΟΔΟΣ FIN", "οδος ﬁn", "ΟΔΟΣ ﬁN", -50, false, false, false, "-Ο-Δ-Ο-Σ- -ﬁ-n-", ["Ο", "Δ", "Ο", "Σ", " ", "ﬁ", "n"], "ﬁn", 577447788, "ΟΔΟΣ ﬁn"]

SELECT s, TRIM(s) a, LTRIM(s) b, RTRIM(s) c, BTRIM(s) d, LTRIM(s, 'xa') e, RTRIM(s, '') f, TRIM(BOTH '' FROM s) g,
  SPLIT(s, 'x') h, SPLIT_INDEX(s, 'x', 1) i, SPLIT_INDEX(s, 120, 2) j, SPLIT_INDEX(s, 'xx', 1) k
FROM (VALUES (CAST(U&'\0009 a \000A' AS STRING)), ('xaxxbxx'), (' x '), ('x')) AS t(s);
----
[" x ", "x", "x ", " x", "x", " x ", " x ", " x ", [" ", " "], " ", null, null]
["\t a \n", "\t a \n", "\t a \n", "\t a \n", "\t a \n", "\t a \n", "\t a \n", "\t a \n", ["\t a \n"], null, null, null]
["x", "x", "x", "x", "x", "", "x", "x", ["", ""], "", null, null]
["xaxxbxx", "xaxxbxx", "xaxxbxx", "xaxxbxx", "xaxxbxx", "bxx", "xaxxbxx", "xaxxbxx", ["", "a", "", "b", "", ""], "a", "", "b"]

SELECT s, p, s LIKE p a FROM (VALUES (CAST('a%' AS STRING), CAST('a\%' AS STRING)), ('a\b', 'a\%'), ('a\b', 'a\b'),
  ('a\b', 'a\\b'), ('a_', 'a\_'), ('😀', '_'), (U&'a\000Ab', 'a_b'), (U&'a\000Ab', 'a%'), ('a\', 'a\')) AS t(s, p);
----
["a%", "a\\%", false]
["a\\", "a\\", true]
["a\\b", "a\\%", true]
["a\\b", "a\\\\b", false]
["a\\b", "a\\b", true]
["a\nb", "a%", true]
["a\nb", "a_b", false]
["a_", "a\\_", true]
["😀", "_", true]

SELECT s, s LIKE 'a\%' a, s LIKE 'a\_' b, s LIKE 'a\b' c, s LIKE 'a\\b' d, s LIKE '%\%%' e, s LIKE 'a\%' ESCAPE '\' f, s LIKE '_\_' g FROM (VALUES (CAST('a%' AS STRING)),
  ('a\b'), ('a_'), ('ab'), ('a\\b'), ('')) AS t(s);
----
["", false, false, false, false, false, false, false]
["a%", false, false, false, false, false, true, false]
["a\\\\b", true, false, false, true, true, false, false]
["a\\b", true, false, true, false, true, false, false]
["a_", false, true, false, false, false, false, true]
["ab", false, false, false, false, false, false, false]

SELECT s LIKE 'a!b' ESCAPE '!' a FROM (VALUES ('ab'), ('a!b')) AS t(s);
----
error: java.lang.RuntimeException: Invalid escape sequence 'a!b', 1

SELECT s LIKE 'ab' ESCAPE '' a FROM (VALUES ('ab'), ('a!b')) AS t(s);
----
error: java.lang.StringIndexOutOfBoundsException: String index out of range: -1

SELECT s, p, s SIMILAR TO p a FROM (VALUES (CAST('a.c' AS STRING), CAST('a.c' AS STRING)), ('abc', 'a.c'),
  ('abc', '[[:ALPHA:]]+'), ('a1', '[[:alpha:]][[:DIGIT:]]'), ('a$', 'a$'), ('a1', 'a\d'), ('a\d', 'a\d'), ('b', '[^a]'),
  ('b', '[a-c^b]'), ('ab', 'a|ab'), ('%', '[a]?_'), ('a^', 'a^'), ('a-', 'a-'), ('aaa', 'a{2,3}')) AS t(s, p);
----
["%", "[a]?_", true]
["a$", "a$", true]
["a-", "a-", true]
["a.c", "a.c", true]
["a1", "[[:alpha:]][[:DIGIT:]]", true]
["a1", "a\\d", false]
["a\\d", "a\\d", true]
["a^", "a^", false]
["aaa", "a{2,3}", true]
["ab", "a|ab", true]
["abc", "[[:ALPHA:]]+", true]
["abc", "a.c", true]
["b", "[^a]", true]
["b", "[a-c^b]", true]

SELECT REGEXP(s, '(') a FROM (VALUES ('a'), ('b')) AS t(s);
----
[false]
[false]

SELECT u, PARSE_URL(u, 'PROTOCOL') a, PARSE_URL(u, 'HOST') b, PARSE_URL(u, 'PATH') c, PARSE_URL(u, 'QUERY') d,
  PARSE_URL(u, 'REF') e, PARSE_URL(u, 'AUTHORITY') f, PARSE_URL(u, 'USERINFO') g, PARSE_URL(u, 'FILE') h,
  PARSE_URL(u, 'host') i, PARSE_URL(u, 'QUERY', 'a') j
FROM (VALUES (CAST('HTTP://A.b:80?a=1&ba=2#' AS STRING)), ('s3://b/k'), ('file:///a/../b'), ('ftp://[::1]:21/x?'),
  ('http://h:x/'), (' https://a@b@c/d '), ('mailto:a@b.c?a=1'), ('http:a/b'), ('http://'), ('file:/x#r?q'),
  ('url:http://h/a b'), ('jar:file:/a.jar!/b'), ('http://h:/p'), ('http:////x/y')) AS t(u);
----
[" https://a@b@c/d ", "https", "", "/d", null, null, "a@b@c", null, "/d", null, null]
["HTTP://A.b:80?a=1&ba=2#", "http", "A.b", "", "a=1&ba=2", "", "A.b:80", null, "?a=1&ba=2", null, "1"]
["file:///a/../b", "file", "", "/a/../b", null, null, "", null, "/a/../b", null, null]
["file:/x#r?q", "file", "", "/x", null, "r?q", null, null, "/x", null, null]
["ftp://[::1]:21/x?", "ftp", "[::1]", "/x", "", null, "[::1]:21", null, "/x?", null, null]
["http://", "http", "", "", null, null, "", null, "", null, null]
["http:////x/y", "http", "", "////x/y", null, null, null, null, "////x/y", null, null]
["http://h:/p", "http", "h", "/p", null, null, "h:", null, "/p", null, null]
["http://h:x/", null, null, null, null, null, null, null, null, null, null]
["http:a/b", "http", "", "a/b", null, null, null, null, "a/b", null, null]
["jar:file:/a.jar!/b", "jar", "", "file:/a.jar!/b", null, null, null, null, "file:/a.jar!/b", null, null]
["mailto:a@b.c?a=1", "mailto", "", "a@b.c", "a=1", null, null, null, "a@b.c?a=1", null, "1"]
["s3://b/k", null, null, null, null, null, null, null, null, null, null]
["url:http://h/a b", "http", "h", "/a b", null, null, "h", null, "/a b", null, null]

SELECT s, UNHEX(s) a, URL_DECODE(s) b, ENCODE(s, 'UTF-16') c, ENCODE(s, 'iso-8859-1') d,
  DECODE(ENCODE(s, 'UTF-8'), 'US-ASCII') e, DECODE(ENCODE(s, 'UTF-8'), 'UTF-16') f,
  SHA2(s, 0) g FROM (VALUES (CAST('abc' AS STRING)), (''), ('%ff%4'), ('%ff'), ('é😀'), ('1'), ('g12')) AS t(s);
----
error: java.lang.RuntimeException: Unsupported algorithm.

SELECT s, UNHEX(s) a, URL_DECODE(s) b, ENCODE(s, 'UTF-16') c, ENCODE(s, 'iso-8859-1') d,
  DECODE(ENCODE(s, 'UTF-8'), 'US-ASCII') e, DECODE(ENCODE(s, 'UTF-8'), 'UTF-16') f FROM (VALUES (CAST('abc' AS STRING)),
  (''), ('%ff%4'), ('%ff'), ('é😀'), ('1'), ('g12')) AS t(s);
----
["", "", "", "", "", "", ""]
["%ff", null, "�", "/v8AJQBmAGY=", "JWZm", "%ff", "╦�"]
["%ff%4", null, null, "/v8AJQBmAGYAJQA0", "JWZmJTQ=", "%ff%4", "╦春�"]
["1", "AA==", "1", "/v8AMQ==", "MQ==", "1", "�"]
["abc", "ALw=", "abc", "/v8AYQBiAGM=", "YWJj", "abc", "慢�"]
["g12", null, "g12", "/v8AZwAxADI=", "ZzEy", "g12", "朱�"]
["é😀", null, "é😀", "/v8A6dg93gA=", "6T8=", "������", "쎩颀"]

SELECT s, FROM_BASE64(s) a FROM (VALUES (CAST('YQ' AS STRING)), ('YQ=='), ('YWI')) AS t(s);
----
["YQ", "a"]
["YQ==", "a"]
["YWI", "ab"]

SELECT s, FROM_BASE64(s) a FROM (VALUES (CAST('Y!' AS STRING)), ('YQ==')) AS t(s);
----
error: java.lang.IllegalArgumentException: Illegal base64 character 21

SELECT n, ELT(n, 'a', 'bb') a, CHR(n) b, LEFT('héllo', n) c, CONCAT_WS(CAST(NULL AS STRING), 'a') d,
  CONCAT('a', CAST(n AS STRING)) e FROM (VALUES (0), (2), (3), (-1), (256)) AS t(n);
----
[-1, null, "", "", null, "a-1"]
[0, null, "\u0000", "", null, "a0"]
[2, "bb", "\u0002", "hé", null, "a2"]
[256, null, "\u0000", "héllo", null, "a256"]
[3, null, "\u0003", "hél", null, "a3"]

SELECT 'a' || n a FROM (VALUES (0), (2)) AS t(n);
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '||' to arguments of type '<CHAR(1)> || <INTEGER>'. Supported form(s): '<STRING> || <STRING>'

SELECT CONCAT('a', n) a FROM (VALUES (0), (2)) AS t(n);
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'CONCAT' to arguments of type 'CONCAT(<CHAR(1)>, <INTEGER>)'. Supported form(s): 'CONCAT(<CHARACTER>)'

SELECT UPPER(n) a, CHAR_LENGTH(n) b, SUBSTRING(n, 1, 1) c, n LIKE '1%' d FROM (VALUES (10), (2)) AS t(n);
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'UPPER' to arguments of type 'UPPER(<INTEGER>)'. Supported form(s): 'UPPER(<CHARACTER>)'

SELECT b || b a, SUBSTRING(b, 2, 1) c, TO_BASE64(b) d, STARTSWITH(b, x'01') e FROM (VALUES (x'0102'), (x'0304')) AS t(b);
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'SUBSTRING' to arguments of type 'SUBSTRING(<BINARY(2)>, <INTEGER>, <INTEGER>)'. Supported form(s): 'SUBSTRING(<CHARACTER>, <INTEGER

SELECT b || b a, TO_BASE64(b) d, STARTSWITH(b, x'01') e FROM (VALUES (x'0102'), (x'0304')) AS t(b);
----
error: org.apache.flink.table.planner.codegen.CodeGenException: String expression type expected.

SELECT i, j, SUBSTRING(s, i, j) a, SUBSTR(s, i) b, OVERLAY(s PLACING 'XY' FROM i FOR j) c, OVERLAY(s PLACING 'XY' FROM i) d,
  LOCATE('b', s, i) e, LOCATE('', s, i) f, POSITION('b' IN s FROM i) g, REPEAT(s, j) h, LPAD(s, i, 'éx') k, RPAD(s, i, '') l
FROM (VALUES ('abcabé', 0, 2), ('abcabé', -2, 1), ('abcabé', -7, 3), ('abcabé', 2, -1), ('abcabé', 6, 1), ('abcabé', 7, 0),
  ('abcabé', 5, 1), ('abcabé', 2, 0), ('abcabé', 8, 1), ('abcabé', 4, 3), (CAST(NULL AS STRING), 1, 1)) AS t(s, i, j);
----
[-2, 1, "b", "bé", "abcabé", "abcabé", 2, 1, 2, "abcabé", null, null]
[-7, 3, "", "", "abcabé", "abcabé", 2, 1, 2, "abcabéabcabéabcabé", null, null]
[0, 2, "ab", "abcabé", "abcabé", "abcabé", 2, 1, 2, "abcabéabcabé", "", null]
[1, 1, null, null, null, null, null, null, null, null, null, null]
[2, -1, null, "bcabé", "aXY", "aXYabé", 2, 1, 2, "", "ab", null]
[2, 0, "", "bcabé", "aXY", "aXYabé", 2, 1, 2, "", "ab", null]
[4, 3, "abé", "abé", "abcXY", "abcXYé", 5, 1, 5, "abcabéabcabéabcabé", "abca", null]
[5, 1, "b", "bé", "abcaXYé", "abcaXY", 5, 1, 5, "abcabé", "abcab", null]
[6, 1, "é", "é", "abcabXY", "abcabXY", 0, 1, 0, "abcabé", "abcabé", null]
[7, 0, "", "", "abcabé", "abcabé", 0, 1, 0, "", "éabcabé", null]
[8, 1, "", "", "abcabé", "abcabé", 0, 1, 0, "abcabé", "éxabcabé", null]

SELECT s, p, REGEXP(s, p) a, REGEXP_EXTRACT(s, p) b, REGEXP_EXTRACT(s, p, 1) c, REGEXP_REPLACE(s, p, '-') d,
  REGEXP_COUNT(s, p) e, REGEXP_INSTR(s, p) f, REGEXP_SUBSTR(s, p) g, REGEXP_EXTRACT_ALL(s, p) h,
  REGEXP_EXTRACT_ALL(s, p, 0) i
FROM (VALUES (CAST(NULL AS STRING), 'a'), (CAST('abc' AS STRING), CAST('' AS STRING)), ('abc', '('), ('baac', 'a*'),
  ('😀é1', '(\d)'), (U&'ab\000A', 'b$'), ('aXb', '(a)|b'), ('aaa', 'a++a'), ('a-z', '[a-z&&[^a]]'), ('É', '(?i)é'),
  ('É', '(?iu)é'), ('é b', '\bb|\bé'), ('a.b', '\Q.\E'), ('abab', '(?<x>ab)\k<x>'), (U&'a\000Db', 'a.b'),
  ('a b', '\p{Alpha}\h\p{IsAlphabetic}'), ('a{', 'a{'), ('a]', '[]a]+')) AS t(s, p);
----
["a b", "\\p{Alpha}\\h\\p{IsAlphabetic}", true, "a b", null, "-", 1, 1, "a b", null, ["a b"]]
["a-z", "[a-z&&[^a]]", true, "z", null, "a--", 1, 3, "z", null, ["z"]]
["a.b", "\\Q.\\E", true, ".", null, "a-b", 1, 2, ".", null, ["."]]
["aXb", "(a)|b", true, "a", "a", "-X-", 2, 1, "a", ["a", null], ["a", "b"]]
["a\rb", "a.b", false, null, null, "a\rb", 0, 0, null, null, []]
["a]", "[]a]+", true, "a]", null, "-", 1, 1, "a]", null, ["a]"]]
["aaa", "a++a", false, null, null, "aaa", 0, 0, null, null, []]
["ab\n", "b$", true, "b", null, "a-\n", 1, 2, "b", null, ["b"]]
["abab", "(?<x>ab)\\k<x>", true, "abab", "ab", "-", 1, 1, "abab", ["ab"], ["abab"]]
["abc", "", false, "", null, "-a-b-c-", 4, 1, "", null, ["", "", "", ""]]
["abc", "(", false, null, null, null, null, null, null, null, null]
["a{", "a{", false, null, null, null, null, null, null, null, null]
["baac", "a*", true, "", null, "-b--c-", 4, 1, "", null, ["", "aa", "", ""]]
["É", "(?i)é", false, null, null, "É", 0, 0, null, null, []]
["É", "(?iu)é", true, "É", null, "-", 1, 1, "É", null, ["É"]]
["é b", "\\bb|\\bé", true, "é", null, "- -", 2, 1, "é", null, ["é", "b"]]
["😀é1", "(\\d)", true, "1", "1", "😀é-", 1, 4, "1", ["1"], ["1"]]
[null, "a", null, null, null, null, null, null, null, null, null]

SELECT s, s SIMILAR TO 'a!%_' ESCAPE '!' a, s SIMILAR TO '[[:SPACE:][:ALNUM:]]%' b, s SIMILAR TO 'a_b' c, s SIMILAR TO '[a%_]+' d, s LIKE '_a_' e FROM (VALUES (CAST('a%b' AS STRING)),
  (U&'a\000Ab'), ('_%'), (U&'\000Aa\000D')) AS t(s);
----
error: java.lang.RuntimeException: Invalid regular expression '[a%_]+'

SELECT s, UNHEX(s) a, STR_TO_MAP(s) b, STR_TO_MAP(s, '', '') c,
  STR_TO_MAP(s, '\|', ':') d FROM (VALUES (CAST('a=1,,' AS STRING)), (',a=2'), (','), ('=x|b:c:d|'), ('123')) AS t(s);
----
[",", null, {}, {",": ""}, {",": null}]
[",a=2", null, {"": null, "a": "2"}, {",": "", "2": "", "=": "", "a": ""}, {",a=2": null}]
["123", "ACM=", {"123": null}, {"1": "", "2": "", "3": ""}, {"123": null}]
["=x|b:c:d|", null, {"": "x|b:c:d|"}, {":": "", "=": "", "b": "", "c": "", "d": "", "x": "", "|": ""}, {"=x": null, "b": "c:d"}]
["a=1,,", null, {"a": "1"}, {",": "", "1": "", "=": "", "a": ""}, {"a=1,,": null}]

SELECT HASH_CODE(n) a, HASH_CODE(CAST(n AS BIGINT)) b, HASH_CODE(CAST(n AS DOUBLE)) c, HASH_CODE(n > 1) d, IS_DIGIT(n) e,
  IS_DECIMAL(CAST(n AS DOUBLE)) f, IS_ALPHA(n) g FROM (VALUES (-5), (2)) AS t(n);
----
[-5, 4, -1072431104, 1237, true, true, false]
[2, 2, 1073741824, 1231, true, true, false]

SELECT TO_BASE64(b) d, STARTSWITH(b, x'01') e,
  CAST(FROM_BASE64(ENCODE('YQ==', 'UTF-8')) AS STRING) f FROM (VALUES (x'0102'), (x'0304')) AS t(b);
----
["AQI=", true, "a"]
["AwQ=", false, "a"]

SELECT ENCODE(s, 'nope') a FROM (VALUES (CAST(NULL AS STRING)), ('a')) AS t(s);
----
error: java.io.UnsupportedEncodingException: nope

SELECT SHA2(s, n) a FROM (VALUES (CAST(NULL AS STRING), 1), ('a', 7), ('a', 224)) AS t(s, n);
----
error: java.lang.RuntimeException: Unsupported algorithm.

SELECT PRINTF('%g|%g|%g|%.3g|%10.2e|%.0f|%#.0f|%+.1f|%s|%08.2f', d, d * 1e5, d / 1e9, d, d, d, d, d, d, d) a,
  PRINTF('%d %s %.1f %b', CAST(NULL AS INT), CAST(NULL AS INT), CAST(NULL AS DOUBLE), CAST(NULL AS INT)) b,
  PRINTF('%s %s %s', TIMESTAMP '2020-01-02 03:04:00.120', CAST(1.1 AS FLOAT), 1.50) c,
  PRINTF('%.10f %c', CAST(1.1 AS FLOAT), 233) e FROM (VALUES (0.25E0), (-1234.5E0), (0E0), (CAST('NaN' AS DOUBLE)),
  (CAST('-Infinity' AS DOUBLE))) AS t(d);
----
["-1234.50|-1.23450e+08|-1.23450e-06|-1.23e+03| -1.23e+03|-1235|-1235.|-1234.5|-1234.5|-1234.50", "null null n false", "2020-01-02T03:04:00.120 1.1 1.50", "1.1000000238 é"]
["-Infinity|-Infinity|-Infinity|-Infinity| -Infinity|-Infinity|-Infinity|-Infinity|-Infinity|-Infinity", "null null n false", "2020-01-02T03:04:00.120 1.1 1.50", "1.1000000238 é"]
["0.00000|0.00000|0.00000|0.00|  0.00e+00|0|0.|+0.0|0.0|00000.00", "null null n false", "2020-01-02T03:04:00.120 1.1 1.50", "1.1000000238 é"]
["0.250000|25000.0|2.50000e-10|0.250|  2.50e-01|0|0.|+0.3|0.25|00000.25", "null null n false", "2020-01-02T03:04:00.120 1.1 1.50", "1.1000000238 é"]
["NaN|NaN|NaN|NaN|       NaN|NaN|NaN|NaN|NaN|     NaN", "null null n false", "2020-01-02T03:04:00.120 1.1 1.50", "1.1000000238 é"]

SELECT s, s SIMILAR TO 'a!%_' ESCAPE '!' a, s SIMILAR TO '[[:SPACE:][:ALNUM:]]%' b, s SIMILAR TO 'a_b' c, s LIKE '_a_' e, s LIKE '%a%b' f FROM (VALUES (CAST('a%b' AS STRING)),
  (U&'a\000Ab'), ('_%'), (U&'\000Aa\000D')) AS t(s);
----
["\na\r", false, false, false, false, false]
["_%", false, false, false, false, false]
["a%b", true, true, true, false, true]
["a\nb", false, true, false, false, true]

SELECT CAST(s AS CHAR(4)) || '|' a, CHAR_LENGTH(CAST(s AS CHAR(4))) b, TRANSLATE(s, CAST(NULL AS STRING), 'x') c,
  TRANSLATE(s, 'a', CAST(NULL AS STRING)) d, BTRIM(s, CAST(NULL AS STRING)) e, RIGHT(s, 9) f, SHA384(s) g,
  REGEXP_EXTRACT(s, '(a)', -1) h, ENCODE(s, 'UTF-16LE') i, REPLACE(s, 'a', CAST(NULL AS STRING)) j,
  CONCAT_WS('', s, s) k FROM (VALUES (CAST('ab' AS STRING)), (CAST(NULL AS STRING))) AS t(s);
----
["ab  |", 4, "ab", "b", null, "ab", "c7be03ba5bcaa384727076db0018e99248e1a6e8bd1b9ef58a9ec9dd4eeebb3f48b836201221175befa74ddc3d35afdd", null, "YQBiAA==", null, "abab"]
[null, null, null, null, null, null, null, null, null, null, ""]

SELECT f, PRINTF(f, 1234567, CAST(1234.5 AS DOUBLE), 'é', TRUE, 12.345, CAST(-1 AS TINYINT), 'x') a
FROM (VALUES (CAST('%,d %e %S %b %s %x %s' AS STRING)), ('%x %g %5s %-6b| %s %o'), ('%2$10.0f %1$+d %<s %%%n'),
  ('%s %s %s %s %s %s'), ('%f'), ('%d %d'), ('%8$s'), ('%(d %,.2f %.0s %b %5$s %6$(d'), ('%c'), ('% d %010.3e %3$c'),
  ('%#x %#o'), ('%q'), ('%08X %G %3$b'), ('%-d'), ('%.2d')) AS t(f);
----
["% d %010.3e %3$c", null]
["%#x %#o", null]
["%(d %,.2f %.0s %b %5$s %6$(d", "1234567 1,234.50  true 12.345 (1)"]
["%,d %e %S %b %s %x %s", "1,234,567 1.234500e+03 É true 12.345 ff x"]
["%-d", null]
["%.2d", null]
["%08X %G %3$b", "0012D687 1234.50 true"]
["%2$10.0f %1$+d %<s %%%n", "      1235 +1234567 1234567 %\n"]
["%8$s", null]
["%c", null]
["%d %d", null]
["%f", null]
["%q", null]
["%s %s %s %s %s %s", "1234567 1234.5 é true 12.345 -1"]
["%x %g %5s %-6b| %s %o", "12d687 1234.50     é true  | 12.345 377"]
