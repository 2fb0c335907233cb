-- SQL/JSON paths, numbers and error clauses.
SELECT p, JSON_VALUE(d, p DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) a,
  JSON_QUERY(d, p WITH CONDITIONAL ARRAY WRAPPER EMPTY OBJECT ON EMPTY) b
FROM (VALUES ('$.a'), ('$.n')) AS t(p), (VALUES ('{"a":1}')) AS u(d);
----
["$.a", "1", "[1]"]
["$.n", "X", null]

CREATE TEMPORARY VIEW j AS SELECT * FROM (VALUES (CAST('{"z":{"y":1e3,"b":0.00000001,"a":"\u00e9\u001f\/"},"n":null,"l":[{"p":1,"t":"x"},{"p":2.50},{"p":3,"t":"y"}],"d":1,"d":2,"e":1.0E+2,"big":123456789012345678901234567890,"m":-0,"mm":-0.0}' AS STRING)),
  ('{"n":1} x'), ('null'), (''), ('[1,2,3]')) AS t(d);

SELECT CHAR_LENGTH(d) n, d IS JSON i, d IS JSON SCALAR s, JSON_QUERY(d, '$') a, JSON_VALUE(d, '$.e') b,
  JSON_VALUE(d, '$.z.b') c, JSON_VALUE(d, '$.n' DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) e,
  JSON_VALUE(d, 'lax $.n' DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) f, JSON_EXISTS(d, '$.n' UNKNOWN ON ERROR) g,
  JSON_EXISTS(d, 'lax $.n' UNKNOWN ON ERROR) h, JSON_VALUE(d, '$.l.length()') j, JSON_VALUE(d, '$[-1]') k,
  JSON_VALUE(d, '$[7]' DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) l, JSON_VALUE(d, 'd') m,
  JSON_VALUE(d, '$.[' DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) o FROM j;
----
[0, false, false, null, null, null, "X", "E", null, false, null, null, "X", null, "X"]
[186, true, false, "{\"big\":123456789012345678901234567890,\"d\":2,\"e\":1.0E+2,\"l\":[{\"p\":1,\"t\":\"x\"},{\"p\":2.50},{\"p\":3,\"t\":\"y\"}],\"m\":0,\"mm\":0.0,\"n\":null,\"z\":{\"a\":\"é\\u001F/\",\"b\":1E-8,\"y\":1E+3}}", "1.0E+2", "1E-8", "X", "E", null, false, "3", null, "X", "2", "X"]
[4, true, true, null, null, null, "X", "X", null, null, null, null, "X", null, "X"]
[7, true, false, "[1,2,3]", null, null, "X", "E", null, false, null, "3", "X", null, "X"]
[9, true, false, "{\"n\":1}", null, null, "1", "1", true, true, null, null, "X", null, "X"]

SELECT JSON_VALUE(d, '$.a' RETURNING DOUBLE) a FROM (VALUES ('{"a":1.5}'), ('{"a":2.0}')) AS t(d);
----
[1.5]
[2.0]

SELECT JSON_VALUE(d, '$.a' RETURNING INT) a FROM (VALUES ('{"a":"1"}'), ('{"a":2}')) AS t(d);
----
error: java.lang.ClassCastException: class java.lang.String cannot be cast to class java.lang.Integer (java.lang.String and java.lang.Integer are in module java.base of loader 'bootstrap')

SELECT JSON_STRING(ROW(n, CAST(1e10 AS DOUBLE), CAST(1.1 AS FLOAT), 100.00, 0.000000010, TIMESTAMP '2020-01-02 03:04:00.120', CAST(TIMESTAMP '2020-01-02 03:04:00' AS TIMESTAMP_LTZ(3)), x'0102', U&'\0001é/')) a,
  JSON_STRING(CAST(n AS DOUBLE) / 0) b,
  JSON_ARRAY(JSON_STRING(n), JSON_QUERY('[1]', '$'), CAST(n AS DOUBLE) * 1e-7, 100.00, 0.00) c,
  JSON_OBJECT('b' VALUE 1, 'a' VALUE n, 'b' VALUE 2, 'r' VALUE JSON('{"z":1.0,"a":[1e2]}'), 'e' VALUE JSON('')) d,
  JSON_STRING(MAP['z', n, 'a', 2]) e, JSON_STRING(CAST(ROW(n, 2) AS ROW<z INT, a INT>)) f FROM (VALUES (1), (2)) AS t(n);
----
["{\"EXPR$0\":1,\"EXPR$1\":1.0E+10,\"EXPR$2\":1.100000023841858,\"EXPR$3\":100.00,\"EXPR$4\":1.0E-8,\"EXPR$5\":\"2020-01-02T03:04:00.12\",\"EXPR$6\":\"2020-01-02T03:04:00Z\",\"EXPR$7\":\"AQI=\",\"EXPR$8\":\"\\u0001é/\"}", "\"Infinity\"", "[\"1\",\"[1]\",1.0E-7,100.00,0.00]", "{\"a\":1,\"b\":2,\"e\":null,\"r\":{\"a\":[1E+2],\"z\":1.0}}", "{\"a\":2,\"z\":1}", "{\"a\":2,\"z\":1}"]
["{\"EXPR$0\":2,\"EXPR$1\":1.0E+10,\"EXPR$2\":1.100000023841858,\"EXPR$3\":100.00,\"EXPR$4\":1.0E-8,\"EXPR$5\":\"2020-01-02T03:04:00.12\",\"EXPR$6\":\"2020-01-02T03:04:00Z\",\"EXPR$7\":\"AQI=\",\"EXPR$8\":\"\\u0001é/\"}", "\"Infinity\"", "[\"2\",\"[1]\",2.0E-7,100.00,0.00]", "{\"a\":2,\"b\":2,\"e\":null,\"r\":{\"a\":[1E+2],\"z\":1.0}}", "{\"a\":2,\"z\":2}", "{\"a\":2,\"z\":2}"]

SELECT s, JSON_QUOTE(s) a, JSON_UNQUOTE(s) b FROM (VALUES (CAST('é/' AS STRING)), (U&'\007F\0008'), ('"\u00e9\/"'), ('"a'),
  ('"a"b"'), ('"\x"'), (' "a" '), ('""'), ('"')) AS t(s);
----
[" \"a\" ", "\" \\\"a\\\" \"", " \"a\" "]
["\"", "\"\\\"\"", "\""]
["\"\"", "\"\\\"\\\"\"", ""]
["\"\\u00e9\\/\"", "\"\\\"\\\\u00e9\\\\\\/\\\"\"", "é/"]
["\"\\x\"", "\"\\\"\\\\x\\\"\"", "\"\\x\""]
["\"a", "\"\\\"a\"", "\"a"]
["\"a\"b\"", "\"\\\"a\\\"b\\\"\"", "a\"b"]
["\b", "\"\\b\"", "\b"]
["é/", "\"\\u00e9\\/\"", "é/"]

CREATE TEMPORARY VIEW paths AS SELECT * FROM (VALUES (CAST('{"z":{"y":1e3,"b":[7,{"p":0}]},"n":null,"l":[{"p":1,"t":"x"},{"p":2.50},{"p":3,"t":"y"}],"d":1}' AS STRING)),
  ('{"n":1} x'), ('"s"'), (''), ('[1,2,3]')) AS t(d);

SELECT CHAR_LENGTH(d) n, JSON_QUERY(d, '$..p') a, JSON_QUERY(d, '$.l[0,2].t') e, JSON_QUERY(d, '$[1:]') f,
  JSON_QUERY(d, '$.z.*') g, JSON_QUERY(d, '$[''d'',''n'',''no'']') h, JSON_QUERY(d, 'lax $.l[*].t') i,
  JSON_QUERY(d, 'strict $.l[*].t') j, JSON_QUERY(d, 'lax $.no[*]') k, JSON_QUERY(d, '$[*]') m, JSON_QUERY(d, '$..*') o,
  JSON_QUERY(d, '$..[0]') p, JSON_QUERY(d, '$[-2:]') q, JSON_QUERY(d, '$.no[*]') r, JSON_QUERY(d, '$.l[9].p[*]') s,
  JSON_QUERY(d, '$.l[*].p.q') t, JSON_QUERY(d, '$.l[*][''p'',''t'']') u FROM paths;
----
[0, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null]
[3, "[]", null, null, null, null, "[]", null, "[]", "[]", "[]", "[]", null, null, null, null, null]
[7, "[]", null, "[2,3]", null, null, "[]", null, "[]", "[1,2,3]", "[1,2,3]", "[1]", "[2,3]", null, null, null, null]
[9, "[]", null, null, null, "{\"n\":1}", "[]", null, "[]", "[1]", "[1]", "[]", null, null, null, null, null]
[95, "[0,1,2.50,3]", "[\"x\",\"y\"]", null, "[1E+3,[7,{\"p\":0}]]", "{\"d\":1,\"n\":null}", "[\"x\",\"y\"]", "[\"x\",\"y\"]", "[]", "[{\"b\":[7,{\"p\":0}],\"y\":1E+3},null,[{\"p\":1,\"t\":\"x\"},{\"p\":2.50},{\"p\":3,\"t\":\"y\"}],1]", "[{\"b\":[7,{\"p\":0}],\"y\":1E+3},null,[{\"p\":1,\"t\":\"x\"},{\"p\":2.50},{\"p\":3,\"t\":\"y\"}],1,1E+3,[7,{\"p\":0}],7,{\"p\":0},0,{\"p\":1,\"t\":\"x\"},{\"p\":2.50},{\"p\":3,\"t\":\"y\"},1,\"x\",2.50,3,\"y\"]", "[7,{\"p\":1,\"t\":\"x\"}]", null, null, "[]", "[]", "[{\"p\":1,\"t\":\"x\"},{\"p\":2.50},{\"p\":3,\"t\":\"y\"}]"]

SELECT CHAR_LENGTH(d) n, JSON_QUERY(d, '$.l[?(@.p > 1)].p') b FROM paths;
----
[0, null]
[3, null]
[7, null]
[9, null]
[95, "[2.50,3]"]

SELECT CHAR_LENGTH(d) n, JSON_QUERY(d, '$.l[?(@.t == ''y'')].p') l FROM paths;
----
[0, null]
[3, null]
[7, null]
[9, null]
[95, "[3]"]

SELECT CHAR_LENGTH(d) n, JSON_VALUE(d, '$.sum()') a, JSON_VALUE(d, '$.max()') b, JSON_VALUE(d, '$.length()') c,
  JSON_QUERY(d, '$.keys()') e, JSON_VALUE(d, '$.first()') f, JSON_VALUE(d, '$') g, JSON_QUERY(d, '$.l[*].length()') h,
  JSON_VALUE(d, 'lax $.[' DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) i, JSON_VALUE(d, '$["d"]') j,
  JSON_VALUE(d, '$.l.[0].p') k, JSON_VALUE(d, '$.avg()') l FROM paths;
----
[0, null, null, null, null, null, null, null, "E", null, null, null]
[3, null, null, null, null, null, "s", null, "X", null, null, null]
[7, "6.0", "3.0", "3", null, "1", null, null, "X", null, null, "2.0"]
[9, null, null, "1", "[\"n\"]", null, null, null, "X", null, null, null]
[95, null, null, "4", "[\"z\",\"n\",\"l\",\"d\"]", null, null, "[2,1,2]", "X", "1", "1", null]

SELECT JSON_VALUE(d, '$.a' DEFAULT 'E' ON EMPTY DEFAULT 'X' ON ERROR) a, JSON_EXISTS(d, '$.a') b,
  d IS JSON c, JSON_QUERY(d, '$' EMPTY ARRAY ON EMPTY EMPTY OBJECT ON ERROR) e, JSON_QUOTE(d) f,
  JSON_OBJECT('a' VALUE JSON(d)) g,
  JSON_VALUE(d, '$.a' RETURNING INT DEFAULT 5 ON ERROR) h FROM (VALUES (CAST(NULL AS STRING)), ('{"a":1}'), ('1 2')) AS t(d);
----
["1", true, true, "{\"a\":1}", "\"{\\\"a\\\":1}\"", "{\"a\":{\"a\":1}}", 1]
["X", false, true, "{}", "\"1 2\"", "{\"a\":1}", 5]
[null, null, false, null, null, "{\"a\":null}", null]

SELECT d, d IS JSON a, JSON_VALUE(d, '$') b FROM (VALUES (CAST('1x' AS STRING)), ('truex'), ('true,'), ('01'), ('1.'),
  ('[1,]'), ('"a"x'), ('NaN'), (' 1 '), ('1,'), (U&'"a\0009"'), ('12.5e-1'), ('0.000'), ('100e-2'), ('0e5')) AS t(d);
----
[" 1 ", true, "1"]
["0.000", true, "0.000"]
["01", false, null]
["0e5", true, "0E+5"]
["1,", false, null]
["1.", false, null]
["100e-2", true, "1.00"]
["12.5e-1", true, "1.25"]
["1x", false, null]
["NaN", false, null]
["[1,]", false, null]
["\"a\"x", true, "a"]
["\"a\t\"", false, null]
["true,", true, "true"]
["truex", false, null]
