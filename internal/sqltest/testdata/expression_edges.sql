-- Corners of arithmetic, comparison, conditionals and casts.
CREATE TABLE sample_row (t TINYINT, s SMALLINT, i INT, b BIGINT, f FLOAT, d DOUBLE, n DECIMAL(6, 2), w DECIMAL(38, 10), p BOOLEAN,
  v STRING, dt DATE, tm TIME(3), ts TIMESTAMP(3), t0 TIMESTAMP(0), t9 TIMESTAMP(9), lt TIMESTAMP_LTZ(3), z INT)
WITH ('connector' = 'filesystem', 'path' = 'data/expr_sample.json', 'format' = 'json');
SET 'table.local-time-zone' = 'Europe/Berlin';

SELECT b % t, t % b, MOD(i, t), CAST(n % i AS STRING), CAST(i % n AS STRING), CAST(MOD(w, n) AS STRING)
FROM sample_row;
----
[5, 7, 6, "12.35", "12.00", "1.5000000000"]

SELECT CAST(n % 0.007 AS STRING), MOD(b, i) FROM sample_row;
----
["0.002", 123]

SELECT d % 2 FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '%' to arguments of type '<DOUBLE> % <INTEGER>'. Supported form(s): '<EXACT_NUMERIC> % <EXACT_NUMERIC>'

SELECT d / 0 FROM sample_row;
----
["Infinity"]

SELECT n / 0 FROM sample_row;
----
error: java.lang.ArithmeticException: Division by zero

SELECT v + 1 FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '+' to arguments of type '<VARCHAR(2147483647)> + <INTEGER>'. Supported form(s): '<NUMERIC> + <NUMERIC>'

SELECT v = 12 FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: implicit type conversion between VARCHAR and INTEGER is not supported now

SELECT v > i FROM sample_row;
----
[false]

SELECT p = 1 FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '=' to arguments of type '<BOOLEAN> = <INTEGER>'. Supported form(s): '<COMPARABLE_TYPE> = <COMPARABLE_TYPE>'

SELECT p > FALSE, ARRAY[1,2] = ARRAY[i,2], ARRAY[z] = ARRAY[z] FROM sample_row;
----
[true, false, true]

SELECT ARRAY[1,2] < ARRAY[i,2] FROM sample_row;
----
error: org.apache.flink.table.planner.codegen.CodeGenException: Comparable type expected, but was 'ARRAY<INT NOT NULL> NOT NULL'.

SELECT (i, t) < (1000, 8) FROM sample_row;
----
error: org.apache.flink.table.planner.codegen.CodeGenException: Comparable type expected, but was 'ROW<`EXPR$0` INT, `EXPR$1` TINYINT> NOT NULL'.

SELECT (i, z) = (1000, 8), (i, z) <> (1, 8) FROM sample_row;
----
[null, true]

SELECT (d-d)/(d-d) > d, (d-d) = -(d-d), CAST(GREATEST(d, (d-d)/(d-d)) AS STRING), LEAST(d, (d-d)/(d-d)), f = 1.5,
  CAST(0.1 AS FLOAT) * (f/f) = 0.1
FROM sample_row;
----
[false, true, "NaN", 2.5, true, false]

SELECT i IN ('1000', '2') FROM sample_row;
----
[true]

SELECT v IN (12, 13) FROM sample_row;
----
[true]

SELECT CASE WHEN p THEN 'a' ELSE 'bcd' END, CASE WHEN p THEN n ELSE f END,
  CAST(CASE WHEN p THEN n ELSE w END AS STRING), COALESCE(z, 1), IFNULL(z, 1), NULLIF(1, i)
FROM sample_row;
----
["a", 12.35, "12.3500000000", 1, 1, 1]

SELECT IF(p, 'a', 'bcd'), CAST(IF(p, n, i) AS STRING), CAST(IF(p, 1, 2.5) AS STRING), CAST(IFNULL(z, 1.5) AS STRING),
  CAST(GREATEST(n, i) AS STRING), GREATEST('a', 'bcd')
FROM sample_row;
----
["a", "12.35", "1.0", "1.5", "1000.00", "bcd"]

SELECT ARRAY['a', 'bcd'], CAST(MAP['a', 1, 'a', 2.5, 'bb', 3] AS STRING) FROM sample_row;
----
[["a", "bcd"], "{a=2.5, bb=3.0}"]

SELECT CASE WHEN p THEN v ELSE i END FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Illegal mixing of types in CASE or COALESCE statement

SELECT COALESCE(v, i) FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: Invalid input arguments.

SELECT IF(p, v, i) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'IF' to arguments of type 'IF(<BOOLEAN>, <VARCHAR(2147483647)>, <INTEGER>)'. Supported form(s): 'IF(<ANY_TYPE>, <NUMERIC_TYPE>, <NUM

SELECT IF(p, i, v) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'IF' to arguments of type 'IF(<BOOLEAN>, <INTEGER>, <VARCHAR(2147483647)>)'. Supported form(s): 'IF(<ANY_TYPE>, <NUMERIC_TYPE>, <NUM

SELECT IS_ALPHA('ab'), IS_ALPHA('a1'), IS_ALPHA('é'), IS_ALPHA(''), IS_DIGIT('12'), IS_DIGIT('-1') FROM sample_row;
----
[true, false, true, false, true, false]

SELECT IS_DECIMAL('1.5'), IS_DECIMAL('1e3'), IS_DECIMAL(' 1'), IS_DECIMAL('NaN'), IS_DECIMAL('1d'),
  IS_DECIMAL(CAST(z AS STRING))
FROM sample_row;
----
[true, true, true, true, true, false]

SELECT IS_DIGIT(CAST(z AS STRING)) FROM sample_row;
----
[false]

SELECT IS_DIGIT(i), IS_DECIMAL(d), IS_ALPHA(i), IS_DIGIT(d) FROM sample_row;
----
[true, true, false, false]

SELECT ARRAY[1,2][0] FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: Array element access needs an index starting at 1 but was 0.

SELECT CAST(CAST(p AS DECIMAL(3,1)) AS STRING), CAST(p AS DOUBLE) FROM sample_row;
----
["1.0", 1.0]

SELECT CAST(d AS BOOLEAN) FROM sample_row;
----
[true]

SELECT CAST(n AS BOOLEAN) FROM sample_row;
----
[true]

SELECT CAST(i AS VARCHAR(2)), CAST(i AS CHAR(6)), CAST(ARRAY[i] AS VARCHAR(3)), CAST(ARRAY[x'41'] AS STRING),
  CAST(x'ff41' AS STRING), CAST(x'4142' AS VARBINARY(1))
FROM sample_row;
----
["10", "1000  ", "[10", "[A]", "�A", "QQ=="]

SELECT x, TRY_CAST(x AS INT), CAST(TRY_CAST(x AS DOUBLE) AS STRING), TRY_CAST(x AS BOOLEAN)
FROM (VALUES ('1.'), ('.'), ('.5'), ('-'), ('-.5'), (' 1 '), (U&'\00091\000A'), ('1.5x'), ('1f'), ('0x1p3'),
  ('1_0'), ('+Infinity'), ('1e400'), ('nan'), (' true'), ('Y'), ('1e'), ('1E+2')) AS t(x);
----
[" 1 ", 1, "1.0", null]
[" true", null, null, null]
["+Infinity", null, "Infinity", null]
["-", null, null, null]
["-.5", 0, "-0.5", null]
[".", 0, null, null]
[".5", 0, "0.5", null]
["0x1p3", null, "8.0", null]
["1.", 1, "1.0", null]
["1.5x", null, null, null]
["1E+2", null, "100.0", null]
["1_0", null, null, null]
["1e", null, null, null]
["1e400", null, "Infinity", null]
["1f", null, "1.0", null]
["Y", null, null, true]
["\t1\n", null, "1.0", null]
["nan", null, null, null]

SELECT n + f, n * f, n / f, CAST(i / f AS STRING), t / t, t + t FROM sample_row;
----
[13.85, 18.525, 8.233333333333333, "666.6667", 1, 14]

SELECT -t, CAST(n + b AS STRING), CAST(n * t AS STRING), CAST(n / i AS STRING), CAST(i / n AS STRING),
  CAST(w * w AS STRING)
FROM sample_row;
----
[-7, "1700000000135.35", "86.45", "0.0123500000000", "80.9716599", "2.250000"]

SELECT CAST(w / w AS STRING), CAST(w + n AS STRING), CAST(w * n AS STRING), CAST(n / w AS STRING),
  CAST(w * i AS STRING), CAST(0.908 AS STRING)
FROM sample_row;
----
["1.000000", "13.850000000", "18.525000", "8.233333333333333333333333", "1500.000000", "0.908"]

SELECT CAST(0.05 AS STRING), CAST(00.50 AS STRING), CAST(0.0 AS STRING), 100., CAST(b * 0.908 AS STRING), -2147483648
FROM sample_row;
----
["0.05", "0.50", "0.0", 100, "1543600000111.684", -2147483648]

SELECT i = '1000' FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: implicit type conversion between INTEGER and CHAR is not supported now

SELECT v < 9, v > 11.5, i > '999.5' FROM sample_row;
----
[false, true, true]

SELECT CAST(MAP['b', 1, 'a', 2, 'c', 3] AS STRING), CAST(MAP[3, 1, 1, 2, i, 3] AS STRING) FROM sample_row;
----
["{b=1, a=2, c=3}", "{3=1, 1=2, 1000=3}"]

SELECT IF(p, CAST(v AS CHAR(3)), 'abcde') || '|', CAST(v AS CHAR(3)) = v, COALESCE(CAST(v AS CHAR(3)), 'a') || '|',
  CAST(NULLIF(n, i) AS STRING), NULLIF(v, '12'), i BETWEEN n AND 1e4
FROM sample_row;
----
["12 |", false, "12 |", "12.35", null, true]

SELECT CAST(CAST(f / 15 AS DECIMAL(20, 15)) AS STRING), CAST(CAST(n AS FLOAT) AS STRING),
  CAST(CAST(d AS DECIMAL(3, 0)) AS STRING), CAST(f / 15 AS DOUBLE), CAST(CAST(0 AS DECIMAL(20, 10)) AS STRING),
  CAST(-d AS INT)
FROM sample_row;
----
["0.100000001490116", "12.35", "3", 0.10000000149011612, "0.0000000000", -2]

SELECT CAST(-n AS INT) FROM sample_row;
----
[-12]

SELECT CAST(ARRAY[v] AS MULTISET<STRING>) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cast function cannot convert value of type VARCHAR(2147483647) ARRAY to type VARCHAR(2147483647) MULTISET

SELECT CAST(i AS BYTES) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cast function cannot convert value of type INTEGER to type VARBINARY(2147483647)

SELECT CAST(f + d AS STRING), d + f, CAST(f * 1.1e0 AS STRING), CAST(f / (d * 7) AS STRING), CAST(f - d / 7 AS STRING),
  CAST(CASE WHEN z > 0 THEN f ELSE d / 7 END AS STRING)
FROM sample_row;
----
["4.0", 4.0, "1.6500001", "0.08571429", "1.1428571", "0.35714287"]

SELECT COALESCE(f, d), CAST(IF(z > 0, f, d / 7) AS STRING), CAST(ARRAY[f, d / 7] AS STRING), GREATEST(f, d),
  f / 15 < d / 25, f / 15 > d / 25
FROM sample_row;
----
[1.5, "0.35714287", "[1.5, 0.35714287]", 2.5, false, true]

SELECT f * 11184811 = 16777217, CAST(.5 AS STRING), COALESCE(f, n) FROM sample_row;
----
[true, "0.5", 1.5]
