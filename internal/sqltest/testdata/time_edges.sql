-- Corners of the time functions, patterns and casts.
CREATE TABLE sample_row (t TINYINT, s SMALLINT, i INT, b BIGINT, f FLOAT, d DOUBLE, n DECIMAL(6, 2), w DECIMAL(38, 10), p BOOLEAN,
  v STRING, dt DATE, tm TIME(3), ts TIMESTAMP(3), t0 TIMESTAMP(0), t9 TIMESTAMP(9), lt TIMESTAMP_LTZ(3), z INT)
WITH ('connector' = 'filesystem', 'path' = 'data/expr_sample.json', 'format' = 'json');
SET 'table.local-time-zone' = 'Europe/Berlin';

SELECT dt < lt FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '<' to arguments of type '<DATE> < <TIMESTAMP_WITH_LOCAL_TIME_ZONE(3)>'. Supported form(s): '<COMPARABLE_TYPE> < <COMPARABLE_TYPE>'

SELECT dt > 'junk' FROM sample_row;
----
error: java.time.DateTimeException: For input string: 'junk'.

SELECT dt IN ('2024-01-31', '2024-01-01') FROM sample_row;
----
[true]

SELECT CASE WHEN p THEN dt ELSE ts END FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Illegal mixing of types in CASE or COALESCE statement

SELECT COALESCE(ts, lt), COALESCE(t0, t9) FROM sample_row;
----
["2024-01-31 09:11:12.345Z", "2024-02-29 10:11:12"]

SELECT CAST(tm AS STRING), CAST(CAST(ts AS TIME) AS STRING), CAST(CAST(ts AS TIME(2)) AS STRING),
  CAST(CAST(lt AS TIME(3)) AS STRING), CAST(dt AS TIMESTAMP_LTZ(3)), CAST(t9 AS TIMESTAMP(3))
FROM sample_row;
----
["10:11:12", "10:11:12", "10:11:12", "01:30:00", "2024-01-30 23:00:00Z", "1969-12-31 23:59:58.123"]

SELECT CAST(t9 AS TIMESTAMP(7)), CAST(TIME '10:11:12.5' AS STRING), CAST(CAST(tm AS TIME(0)) AS STRING)
FROM sample_row;
----
["1969-12-31 23:59:58.1234567", "10:11:12", "10:11:12"]

SELECT CAST(CAST(tm AS TIME(6)) AS STRING), CAST(TIME '10:11:12.123456' AS STRING) FROM sample_row;
----
["10:11:12", "10:11:12"]

SELECT CAST(b AS TIMESTAMP(3)) FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: The cast from NUMERIC type to TIMESTAMP type is not allowed. It's recommended to use TO_TIMESTAMP(FROM_UNIXTIME(numeric_col)) instead, note the numeric 

SELECT CAST(i AS TIMESTAMP_LTZ(3)) FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: The cast from NUMERIC type to TIMESTAMP_LTZ type is not allowed. It's recommended to use TO_TIMESTAMP_LTZ(numeric_col, precision) instead.

SELECT CAST(ts AS BIGINT) FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: The cast from TIMESTAMP type to NUMERIC type is not allowed. It's recommended to use UNIX_TIMESTAMP(CAST(timestamp_col AS STRING)) instead.

SELECT CAST(dt AS INT) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cast function cannot convert value of type DATE to type INTEGER

SELECT CAST(INTERVAL '3' DAY AS BIGINT) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cast function cannot convert value of type INTERVAL DAY to type BIGINT

SELECT CAST(CAST(i AS INTERVAL SECOND) AS STRING) FROM sample_row;
----
["+0 00:00:01.000"]

SELECT ts + INTERVAL '1' DAY, t0 + INTERVAL '0.5' SECOND, t0 + INTERVAL '1' MONTH, dt + INTERVAL '25' HOUR,
  dt - INTERVAL '1' HOUR, lt + INTERVAL '1' MONTH
FROM sample_row;
----
["2024-02-01 10:11:12.345", "2024-02-29 10:11:12.5", "2024-03-29 10:11:12", "2024-02-01", "2024-01-31", "2024-04-30 00:30:00.5Z"]

SELECT t9 + INTERVAL '1' MONTH, t9 + INTERVAL '1' SECOND, CAST(tm - INTERVAL '11' HOUR AS STRING),
  INTERVAL '1' DAY + dt
FROM sample_row;
----
["1970-01-31 23:59:58.123456789", "1969-12-31 23:59:59.123456789", "23:11:12", "2024-02-01"]

SELECT CAST(tm + INTERVAL '1' MONTH AS STRING) FROM sample_row;
----
["10:11:12"]

SELECT ts - t0 FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '-' to arguments of type '<TIMESTAMP(3)> - <TIMESTAMP(0)>'. Supported form(s): '<NUMERIC> - <NUMERIC>'

SELECT dt - dt FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '-' to arguments of type '<DATE> - <DATE>'. Supported form(s): '<NUMERIC> - <NUMERIC>'

SELECT TIMESTAMPADD(HOUR, 25, dt), TIMESTAMPADD(DAY, 1, dt), TIMESTAMPADD(QUARTER, 1, dt),
  CAST(TIMESTAMPADD(MINUTE, 1, tm) AS STRING), TIMESTAMPADD(SECOND, 1, t0), TIMESTAMPADD(DAY, 1, lt)
FROM sample_row;
----
["2024-02-01 01:00:00", "2024-02-01", "2024-04-30", "10:12:12", "2024-02-29 10:11:13", "2024-04-01 00:30:00.5Z"]

SELECT TIMESTAMPADD(YEAR, t, t9) FROM sample_row;
----
["1976-12-31 23:59:58.123456789"]

SELECT TIMESTAMPDIFF(MONTH, ts, t0), TIMESTAMPDIFF(MONTH, dt, DATE '2024-02-29'),
  TIMESTAMPDIFF(MONTH, DATE '2024-02-29', dt), TIMESTAMPDIFF(WEEK, ts, t0), TIMESTAMPDIFF(QUARTER, t9, ts),
  TIMESTAMPDIFF(HOUR, dt, ts)
FROM sample_row;
----
[0, 1, -1, 4, 216, 10]

SELECT TIMESTAMPDIFF(DAY, lt, lt), TIMESTAMPDIFF(MONTH, DATE '2024-03-30', DATE '2024-04-30'),
  TIMESTAMPDIFF(MONTH, DATE '2024-03-31', DATE '2024-04-30')
FROM sample_row;
----
[0, 1, 1]

SELECT TIMESTAMPDIFF(HOUR, ts, lt) FROM sample_row;
----
error: org.apache.flink.table.planner.codegen.CodeGenException: TIMESTAMP_LTZ only supports diff between the same type.

SELECT EXTRACT(MICROSECOND FROM ts), EXTRACT(NANOSECOND FROM ts) FROM sample_row;
----
[345000, 345000000]

SELECT EXTRACT(DECADE FROM dt), EXTRACT(CENTURY FROM dt), EXTRACT(MILLENNIUM FROM dt), EXTRACT(EPOCH FROM dt),
  EXTRACT(HOUR FROM dt), YEAR(dt)
FROM sample_row;
----
[202, 21, 3, 1706659200, 0, 2024]

SELECT EXTRACT(EPOCH FROM lt), EXTRACT(DOW FROM lt) FROM sample_row;
----
[1711848600, 1]

SELECT EXTRACT(DAY FROM tm) FROM sample_row;
----
error: org.apache.flink.table.api.ValidationException: unit DAY can not be applied to time variable

SELECT EXTRACT(DAY FROM INTERVAL '3 04:05:06' DAY TO SECOND), EXTRACT(HOUR FROM INTERVAL '-3 04:05:06' DAY TO SECOND),
  EXTRACT(MONTH FROM INTERVAL '1-2' YEAR TO MONTH), EXTRACT(YEAR FROM INTERVAL '1-2' YEAR TO MONTH),
  EXTRACT(QUARTER FROM INTERVAL '1-5' YEAR TO MONTH)
FROM sample_row;
----
[3, -4, 2, 1, 2]

SELECT FLOOR(ts TO QUARTER), CEIL(ts TO QUARTER), CEIL(ts TO WEEK), CEIL(DATE '2024-01-28' TO WEEK),
  CEIL(DATE '2024-01-01' TO MONTH), CEIL(DATE '2024-01-01' TO YEAR)
FROM sample_row;
----
["2024-01-01 00:00:00", "2024-04-01 00:00:00", "2024-02-04 00:00:00", "2024-01-28", "2024-01-01", "2024-01-01"]

SELECT CEIL(DATE '2024-01-01' TO QUARTER), CEIL(TIMESTAMP '2024-01-01 00:00:00' TO MONTH), CEIL(ts TO SECOND),
  FLOOR(t9 TO SECOND), CAST(CEIL(tm TO HOUR) AS STRING), FLOOR(lt TO WEEK)
FROM sample_row;
----
["2024-01-01", "2024-01-01 00:00:00", "2024-01-31 10:11:13", "1969-12-31 23:59:58", "11:00:00", "2024-03-30 23:00:00Z"]

SELECT CEIL(lt TO HOUR) FROM sample_row;
----
["2024-03-31 01:00:00Z"]

SELECT FLOOR(ts TO DECADE), FLOOR(ts TO CENTURY), FLOOR(ts TO MILLENNIUM), CEIL(ts TO DECADE), CEIL(ts TO CENTURY),
  CEIL(ts TO MILLENNIUM)
FROM sample_row;
----
["2020-01-01 00:00:00", "2001-01-01 00:00:00", "2001-01-01 00:00:00", "2030-01-01 00:00:00", "2101-01-01 00:00:00", "3001-01-01 00:00:00"]

SELECT FLOOR(t9 TO MILLISECOND), CEIL(t9 TO MILLISECOND) FROM sample_row;
----
["1969-12-31 23:59:58.123", "1969-12-31 23:59:58.124"]

SELECT FLOOR(dt TO DAY) FROM sample_row;
----
["2024-01-31"]

SELECT FLOOR(dt TO HOUR) FROM sample_row;
----
["2024-01-31"]

SELECT TO_TIMESTAMP_LTZ(b), TO_TIMESTAMP_LTZ(d, 0), TO_TIMESTAMP_LTZ(d, 3), TO_TIMESTAMP_LTZ(n, 0),
  TO_TIMESTAMP_LTZ(n, 3), TO_TIMESTAMP_LTZ(b, 0)
FROM sample_row;
----
["2023-11-14 22:13:20.123Z", "1970-01-01 00:00:02.5Z", "1970-01-01 00:00:00.002Z", "1970-01-01 00:00:12Z", "1970-01-01 00:00:00.012Z", null]

SELECT TO_TIMESTAMP_LTZ(b * 1000, 3), TO_TIMESTAMP_LTZ(-d, 3), TO_TIMESTAMP_LTZ(1, 0) FROM sample_row;
----
[null, "1969-12-31 23:59:59.998Z", "1970-01-01 00:00:01Z"]

SELECT TO_TIMESTAMP_LTZ(b, 6) FROM sample_row;
----
error: org.apache.flink.table.api.TableException: The precision value '6' for function TO_TIMESTAMP_LTZ(numeric, precision) is unsupported, the supported value is '0' for second or '3' for millisecond.

SELECT TO_TIMESTAMP_LTZ(b, 1) FROM sample_row;
----
error: org.apache.flink.table.api.TableException: The precision value '1' for function TO_TIMESTAMP_LTZ(numeric, precision) is unsupported, the supported value is '0' for second or '3' for millisecond.

SELECT TO_TIMESTAMP_LTZ('2024-01-01 10:00:00'), TO_TIMESTAMP_LTZ('2024-01-01 10:00:00.123456'),
  TO_TIMESTAMP_LTZ('01/02/2024 10', 'dd/MM/yyyy HH'),
  TO_TIMESTAMP_LTZ('2024-01-01 10:00:00.123456', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'UTC')
FROM sample_row;
----
["2024-01-01 10:00:00Z", "2024-01-01 10:00:00.123Z", "2024-02-01 10:00:00Z", "2024-01-01 10:00:00.123Z"]

SELECT TO_TIMESTAMP_LTZ('junk', 'yyyy') FROM sample_row;
----
[null]

SELECT TO_TIMESTAMP_LTZ('2024-01-01 10:00:00', 'yyyy-MM-dd HH:mm:ss', 'Nowhere') FROM sample_row;
----
[null]

SELECT TO_TIMESTAMP_LTZ('2024-01-01 10:00:00 +05:00', 'yyyy-MM-dd HH:mm:ss XXX') FROM sample_row;
----
["2024-01-01 10:00:00Z"]

SELECT TO_TIMESTAMP('2024-01-01 10:00:00.123456'), TO_TIMESTAMP('2024-01-01'), TO_TIMESTAMP('2024-02-30 10:00:00'),
  TO_TIMESTAMP('2024-02-30', 'yyyy-MM-dd'), TO_TIMESTAMP('2024-1-1 1:2:3', 'yyyy-MM-dd HH:mm:ss'),
  TO_TIMESTAMP('2024-01-01 10:00:00', 'yyyy')
FROM sample_row;
----
["2024-01-01 10:00:00.123", "2024-01-01 00:00:00", "2024-02-29 10:00:00", "2024-02-29 00:00:00", "2024-01-01 01:02:03", "2024-01-01 10:00:00"]

SELECT TO_TIMESTAMP('10:30', 'HH:mm'), TO_TIMESTAMP('2024', 'yyyy'), TO_TIMESTAMP('99-01-02 03 PM', 'yy-MM-dd hh a'),
  TO_TIMESTAMP('2024-01-02 03:04', 'yyyy-MM-dd hh:mm'), TO_TIMESTAMP('20240102030405123', 'yyyyMMddHHmmssSSS'),
  TO_TIMESTAMP('2024-01-02T03:04:05+05:00', 'yyyy-MM-dd''T''HH:mm:ssXXX')
FROM sample_row;
----
["1970-01-01 10:30:00", "2024-01-01 00:00:00", "2099-01-02 15:00:00", "2024-01-02 00:04:00", "2024-01-02 03:04:05.123", "2024-01-02 03:04:05"]

SELECT TO_TIMESTAMP('2 jan 2024', 'd MMM yyyy'), TO_TIMESTAMP('2 Jan 2024', 'd MMM yyyy'),
  TO_TIMESTAMP('2024-01-01 24:00:00'), TO_TIMESTAMP('2024-01-01 10:00:00.123456', 'yyyy-MM-dd HH:mm:ss.SSSSSS'),
  TO_TIMESTAMP('2024-01-01 10:00'), TO_TIMESTAMP('2024-060', 'yyyy-DDD')
FROM sample_row;
----
[null, "2024-01-02 00:00:00", "2024-01-02 00:00:00", "2024-01-01 10:00:00.123", null, "2024-02-29 00:00:00"]

SELECT TO_DATE('2024-02-30', 'yyyy-MM-dd'), TO_DATE('2024-01-02 junk', 'yyyy-MM-dd'), TO_DATE('20240102', 'yyyyMMdd'),
  TO_DATE('2024-01-02 10:00:00'), TO_DATE('2024'), TO_DATE('junk')
FROM sample_row;
----
["2024-03-01", "2024-01-02", "2024-01-02", "2024-01-02", "2024-01-01", null]

SELECT TO_DATE('2 jan 99', 'd MMM yy') FROM sample_row;
----
["1999-01-02"]

SELECT DATE_FORMAT(t9, 'S SS SSSSSS n N A u uu y yyy yyyyy'),
  DATE_FORMAT(ts, 'Q QQ QQQ QQQQ L LLL MMMMM e ee eee c EEEEE F W k K G GGGG [HH] '''' D'), DATE_FORMAT(lt, 'HH'),
  DATE_FORMAT('junk', 'HH'), DATE_FORMAT('2024-01-02', 'HH dd'), DATE_FORMAT('2024-01-02 03:04:05.678', 'S SSS u')
FROM sample_row;
----
["1 12 123456 123456789 86398123456789 86398123 1969 69 1969 1969 01969", "1 01 Q1 1st quarter 1 Jan J 4 04 Wed 4 W 3 5 10 10 AD Anno Domini 10 ' 31", "01", null, null, "0 000 2"]

SELECT DATE_FORMAT(lt, 'X XX XXX x Z ZZZZ ZZZZZ z VV O') FROM sample_row;
----
error: java.time.temporal.UnsupportedTemporalTypeException: Unsupported field: OffsetSeconds

SELECT DATE_FORMAT(ts, 'X Z z') FROM sample_row;
----
error: java.time.temporal.UnsupportedTemporalTypeException: Unsupported field: OffsetSeconds

SELECT DATE_FORMAT(dt, 'yyyy') FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'DATE_FORMAT' to arguments of type 'DATE_FORMAT(<DATE>, <CHAR(4)>)'. Supported form(s): 'DATE_FORMAT(<TIMESTAMP>, <CHARACTER>)'

SELECT DATE_FORMAT(ts, 'yyyy-MM-ddTHH') FROM sample_row;
----
error: java.lang.IllegalArgumentException: Unknown pattern letter: T

SELECT x, CAST(TRY_CAST(x AS TIME(3)) AS STRING), CAST(TRY_CAST(x AS DATE) AS STRING),
  CAST(TRY_CAST(x AS TIMESTAMP(9)) AS STRING)
FROM (VALUES ('10'), ('10:11:12.5'), ('10:11:12.98765'), ('25:00:00'), ('24:00:00'), ('10:61'), (' 10:11:12 '),
  ('10:11:12Z'), ('10:11:12+02:00'), ('2024-03'), (' 2024-03-05'), ('2024-03-05 '), ('2024-03-05T10:11:12'),
  ('2024-03-05 10:11'), ('2024-02-30 10:11:12'), ('2024-02-32 10:11:12'), ('2024-03-05 24:00:00'),
  ('2024-03-05 10:11:12.'), ('2024-03-05 10:11:12.1234567891'), ('2024-03-05 10:11:12Z'),
  ('24-03-05'), ('20240305'), ('0000-01-01'), ('12024-01-01'), (''), ('2024-03-05 10:11:60'),
  ('2024-02-30')) AS t(x);
----
[" 10:11:12 ", "10:11:12", null, null]
[" 2024-03-05", null, "2024-03-05", null]
["", null, null, null]
["0000-01-01", null, "0000-01-01", null]
["10", "10:00:00", "0010-01-01", null]
["10:11:12+02:00", "12:11:12", null, null]
["10:11:12.5", "10:11:12", null, null]
["10:11:12.98765", "10:11:12", null, null]
["10:11:12Z", null, null, null]
["10:61", null, null, null]
["12024-01-01", null, null, null]
["2024-02-30 10:11:12", null, null, "2024-02-29 10:11:12.000000000"]
["2024-02-30", null, null, "2024-02-29 00:00:00.000000000"]
["2024-02-32 10:11:12", null, null, null]
["2024-03", null, "2024-03-01", null]
["2024-03-05 ", null, "2024-03-05", null]
["2024-03-05 10:11", null, "2024-03-05", null]
["2024-03-05 10:11:12.", null, "2024-03-05", "2024-03-05 10:11:12.000000000"]
["2024-03-05 10:11:12.1234567891", null, "2024-03-05", null]
["2024-03-05 10:11:12Z", null, "2024-03-05", null]
["2024-03-05 10:11:60", null, "2024-03-05", null]
["2024-03-05 24:00:00", null, "2024-03-05", "2024-03-06 00:00:00.000000000"]
["2024-03-05T10:11:12", null, null, null]
["20240305", null, null, null]
["24-03-05", null, "0024-03-05", null]
["24:00:00", null, null, null]
["25:00:00", null, null, null]

SELECT (dt, dt + INTERVAL '1' DAY) OVERLAPS (dt + INTERVAL '1' DAY, dt + INTERVAL '2' DAY), (t0, ts) OVERLAPS (ts, ts),
  (tm, INTERVAL '1' HOUR) OVERLAPS (TIME '11:00:00', INTERVAL '1' HOUR)
FROM sample_row;
----
[true, true, true]

SELECT TIMESTAMP WITH LOCAL TIME ZONE '2024-01-01 10:00:00' FROM sample_row;
----
["2024-01-01 10:00:00Z"]

SELECT TIMESTAMP '2024-01-01', TIMESTAMP '2024-1-1 1:2:3', DATE '2024-1-1' FROM sample_row;
----
["2024-01-01 00:00:00", "2024-01-01 01:02:03", "2024-01-01"]

SELECT TIMESTAMP '2024-02-30 10:00:00' FROM sample_row;
----
error: org.apache.calcite.runtime.CalciteException: Illegal TIMESTAMP literal '2024-02-30 10:00:00': not in format 'yyyy-MM-dd HH:mm:ss'

SELECT DATE '2024' FROM sample_row;
----
error: org.apache.calcite.runtime.CalciteException: Illegal DATE literal '2024': not in format 'yyyy-MM-dd'

SELECT ts < lt, t9 < ts, tm > '10:00:00', lt = '2024-03-31 01:30:00.5', ts = '2024-01-31 10:11:12.3456',
  t0 < '2024-02-29 10:11:12.5'
FROM sample_row;
----
[true, true, true, true, true, false]

SELECT ts > '2024-01-31' FROM sample_row;
----
[true]

SELECT ts > DATE '2024-01-01' FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '>' to arguments of type '<TIMESTAMP(3)> > <DATE>'. Supported form(s): '<COMPARABLE_TYPE> > <COMPARABLE_TYPE>'

SELECT CAST(ts AS TIME) = TIME '10:11:12', EXTRACT(MILLISECOND FROM CAST(ts AS TIME)),
  EXTRACT(MILLISECOND FROM TIME '10:11:12.5'), CAST(CAST(ts AS TIME) AS TIMESTAMP(3)),
  CAST(t0 + INTERVAL '0.5' SECOND AS TIMESTAMP(3))
FROM sample_row;
----
[true, 0, 500, "1970-01-01 10:11:12", "2024-02-29 10:11:12.5"]

SELECT CAST(INTERVAL '1-2' YEAR TO MONTH AS STRING), CAST(INTERVAL '3' DAY AS STRING),
  CAST(INTERVAL '90' MINUTE * i AS STRING), CAST(-INTERVAL '1.5' SECOND AS STRING),
  CAST(INTERVAL '1' DAY + INTERVAL '1' HOUR AS STRING), CAST(INTERVAL '2' YEAR AS STRING)
FROM sample_row;
----
["+1-02", "+3 00:00:00.000", "+62 12:00:00.000", "-0 00:00:01.500", "+1 01:00:00.000", "+2-00"]

SELECT UNIX_TIMESTAMP('2024-02-30 25:00:00'), UNIX_TIMESTAMP('2024-1-2 3:4:5.678'),
  UNIX_TIMESTAMP('1969-12-31 23:59:59.5', 'yyyy-MM-dd HH:mm:ss.S'),
  FROM_UNIXTIME(i, 'yyyy-MM-dd''T''HH:mm:ss.S Z X XXX z u E F W w k K G a'), CONVERT_TZ('junk', 'UTC', 'UTC'),
  CONVERT_TZ('2024-01-01 00:00:00', 'Nowhere', 'PST')
FROM sample_row;
----
[1709337600, 1704161045, -3600, "1970-01-01T01:16:40.0 +0100 +01 +01:00 CET 4 Thu 1 1 1 1 1 AD AM", null, "2023-12-31 16:00:00"]

SELECT CONVERT_TZ('2024-01-01 00:00:00.5', 'UTC', 'GMT+8') FROM sample_row;
----
["2024-01-01 08:00:00"]

SELECT CAST('2024-01-01' AS DATE) + 1 FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply '+' to arguments of type '<DATE> + <INTEGER>'. Supported form(s): '<NUMERIC> + <NUMERIC>'

SELECT TIMESTAMPDIFF(SECOND, t9, TIMESTAMP '1970-01-01 00:00:00'),
  TIMESTAMPDIFF(MONTH, TIMESTAMP '2024-01-31 00:00:00', TIMESTAMP '2024-02-29 00:00:00'),
  TIMESTAMPDIFF(MONTH, ts, TIMESTAMP '2023-11-30 12:00:00'), TIMESTAMPDIFF(YEAR, t0, TIMESTAMP '2020-03-01 00:00:00')
FROM sample_row;
----
[1, 1, -2, -3]

SELECT CAST(CAST(ARRAY[z, i] AS ARRAY<DECIMAL(6,1)>) AS STRING), TRY_CAST(ARRAY[v, 'x'] AS ARRAY<INT>),
  CAST(ROW(lt, tm, dt, n, p) AS STRING)
FROM sample_row;
----
["[NULL, 1000.0]", null, "(2024-03-31 01:30:00.500, 10:11:12, 2024-01-31, 12.35, TRUE)"]

SELECT IF(p, dt, ts) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'IF' to arguments of type 'IF(<BOOLEAN>, <DATE>, <TIMESTAMP(3)>)'. Supported form(s): 'IF(<ANY_TYPE>, <NUMERIC_TYPE>, <NUMERIC_TYPE>

SELECT IF(p, t, b), IF(p, x'01', x'0203'), IFNULL(t, b), IFNULL(z, d), IFNULL(CAST(z AS VARCHAR(2)), 'hello'),
  CAST(COALESCE(z, t, n) AS STRING)
FROM sample_row;
----
[7, "AQ==", 7, 2.5, "hello", "7.00"]

SELECT LEAST(dt, DATE '2020-01-01'), GREATEST(ts, t9), LEAST(p, FALSE) FROM sample_row;
----
["2020-01-01", "2024-01-31 10:11:12.345", false]

SELECT ts BETWEEN '2024-01-01' AND '2024-02-01 00:00:00', dt BETWEEN '2024-01-01' AND '2024-02-01',
  v BETWEEN '1' AND '2', n IN (12.35, 1), d IN (2.5, 1), t IN (7, 3000)
FROM sample_row;
----
[true, true, true, true, true, true]

SELECT ts IN (TIMESTAMP '2024-01-31 10:11:12.345', t0), p IN (TRUE, FALSE) FROM sample_row;
----
[true, true]

SELECT CAST(dt AS TIME) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cast function cannot convert value of type DATE to type TIME(0)

SELECT CAST(tm AS DATE) FROM sample_row;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cast function cannot convert value of type TIME(0) to type DATE

SELECT CAST(lt AS DATE), CAST(lt AS TIMESTAMP(0)), CAST('2024-03-31 02:30:00' AS TIMESTAMP_LTZ),
  CAST(ts AS TIMESTAMP_LTZ(1)), CAST(lt AS VARCHAR(10)), CAST(p AS CHAR(5))
FROM sample_row;
----
["2024-03-31", "2024-03-31 01:30:00", "2024-03-31 01:30:00Z", "2024-01-31 09:11:12.3Z", "2024-03-31", "TRUE "]

SELECT CAST(MAP['a', ARRAY[d]] AS STRING) FROM sample_row;
----
["{a=[2.5]}"]

SELECT DATE_FORMAT(ts, v), DATE_FORMAT(t0, 'yyyy年MM月dd日'), DATE_FORMAT(ts, ''),
  DATE_FORMAT(lt, 'yyyy-MM-dd''T''HH:mm:ss.SSS''Z'''), DATE_FORMAT(t0, 'W w Y E EE hh'), FROM_UNIXTIME(-i)
FROM sample_row;
----
["12", "2024年02月29日", "", "2024-03-31T01:30:00.500Z", "5 9 2024 Thu Thu 10", "1970-01-01 00:43:20"]

SELECT FROM_UNIXTIME(b), FROM_UNIXTIME(t, 'EEEE MMMM yy D'), UNIX_TIMESTAMP('20240102', 'yyyyMMdd'),
  UNIX_TIMESTAMP('2024-01-02T03:04:05+02:00', 'yyyy-MM-dd''T''HH:mm:ssXXX'),
  UNIX_TIMESTAMP('02/Jan/2024:03:04:05 -0700', 'dd/MMM/yyyy:HH:mm:ss Z'),
  UNIX_TIMESTAMP('Tue Jan 02 03:04:05 UTC 2024', 'EEE MMM dd HH:mm:ss z yyyy')
FROM sample_row;
----
["55840-11-08 23:15:23", "Thursday January 70 1", 1704150000, 1704157445, 1704189845, 1704164645]

SELECT TO_TIMESTAMP('2024-01-02 03:04:05.5', 'yyyy-MM-dd HH:mm:ss.SSS'),
  TO_TIMESTAMP('2024-01-02T03:04:05Z', 'yyyy-MM-dd''T''HH:mm:ssX'),
  TO_TIMESTAMP('2024-01-02T03:04:05', 'yyyy-MM-dd''T''HH:mm:ss[.SSS]'), TO_TIMESTAMP(' 2024-01-02 03:04:05 '),
  TO_TIMESTAMP('2024-13-02', 'yyyy-MM-dd'), TO_TIMESTAMP('2024/01/02', 'yyyy/MM/dd HH')
FROM sample_row;
----
["2024-01-02 03:04:05.5", "2024-01-02 03:04:05", "2024-01-02 03:04:05", null, null, null]

SELECT TO_TIMESTAMP('2024-1-2 3:4:5') FROM sample_row;
----
["2024-01-02 03:04:05"]

SELECT TIMESTAMPADD(DAY, b / b, ts), TIMESTAMPADD(MINUTE, -i, ts), TIMESTAMPADD(MONTH, -1, lt),
  CAST(TIMESTAMPADD(DAY, 1, tm) AS STRING), TIMESTAMPADD(MILLISECOND, 1, ts), TIMESTAMPADD(SECOND, i, dt)
FROM sample_row;
----
["2024-02-01 10:11:12.345", "2024-01-30 17:31:12.345", "2024-02-29 00:30:00.5Z", "10:11:12", "2024-01-31 10:11:12.346", "2024-01-31 00:16:40"]
