-- The results in this file are model-labelled from the documented contracts and must not be re-recorded:
-- they cover the intended differences from Flink, and its known bugs, where Flink is no guide.
-- The text after "error:" says why a query fails. It is not the wording of the message.

CREATE TABLE disorder (id INT, ts TIMESTAMP(3), v INT, WATERMARK FOR ts AS ts - INTERVAL '2' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/disorder.json', 'format' = 'json',
  'scan.watermark.emit.strategy' = 'on-event');
CREATE TABLE spring (id INT, ts TIMESTAMP_LTZ(3), v INT, WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/spring.json', 'format' = 'json');
CREATE TABLE scores (id INT, team STRING, ts TIMESTAMP(3), pts INT, WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/scores.json', 'format' = 'json');
CREATE TABLE limits (id INT, i INT, b BIGINT, d DOUBLE, m DECIMAL(6, 2))
WITH ('connector' = 'filesystem', 'path' = 'data/limits.json', 'format' = 'json');

-- 1. Bounded input gets a complete answer. Rows 4 and 6 are far behind the watermark, and count.
-- This holds with execution.runtime-mode left at its default.
SELECT window_start, COUNT(*) AS n, SUM(v) AS total
FROM TUMBLE(TABLE disorder, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end;
----
["2026-05-01 10:00:00", 2, 9]
["2026-05-01 10:00:10", 2, 34]
["2026-05-01 10:00:30", 2, 20]

-- With execution.runtime-mode left at its default, they take their place in a running sum.
SELECT id, SUM(v) OVER (ORDER BY ts) AS so_far FROM disorder;
----
[1, 1]
[2, 11]
[3, 47]
[4, 9]
[5, 63]
[6, 43]

-- With execution.runtime-mode left at its default, a global aggregate of no rows is one row.
SELECT COUNT(*) AS n, SUM(v) AS total FROM disorder WHERE id > 100;
----
[0, null]

-- 2. No row disappears silently. On-event watermarks make rows 4 and 6 late, and the job goes on.
SET 'execution.runtime-mode' = 'streaming';
SELECT window_start, COUNT(*) AS n, SUM(v) AS total
FROM TUMBLE(TABLE disorder, DESCRIPTOR(ts), INTERVAL '10' SECOND) GROUP BY window_start, window_end;
----
["2026-05-01 10:00:00", 1, 1]
["2026-05-01 10:00:10", 1, 2]
["2026-05-01 10:00:30", 2, 20]

-- With a longer delay the watermark never passes 10:00:11: row 4 is late, row 6 is not.
SET 'execution.runtime-mode' = 'streaming';
CREATE TABLE t (id INT, ts TIMESTAMP(3), v INT, WATERMARK FOR ts AS ts - INTERVAL '25' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/disorder.json', 'format' = 'json',
  'scan.watermark.emit.strategy' = 'on-event');
SELECT window_start, SUM(v) AS total FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '5' SECOND) GROUP BY window_start, window_end;
----
["2026-05-01 10:00:00", 1]
["2026-05-01 10:00:10", 34]
["2026-05-01 10:00:35", 20]

CREATE TABLE t (id INT, name STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/cut_short.json', 'format' = 'json');
SELECT * FROM t;
----
error: bad record: the file ends in the middle of line 3

-- Fields that the query does not use are checked for structure only.
CREATE TABLE t (n INT, ok BOOLEAN, price DOUBLE)
WITH ('connector' = 'filesystem', 'path' = 'data/misfits.json', 'format' = 'json');
SELECT price FROM t;
----
[1.5]
[12345.6]

SELECT HERE_TILE(v * 3E0, 0E0, 10) AS tile FROM disorder;
----
error: latitude 96 is out of range

-- 4. Ordinary files just work. A header maps the columns, in any case and order.
CREATE TABLE t (id INT, name STRING, qty INT)
WITH ('connector' = 'filesystem', 'path' = 'data/header.csv', 'format' = 'csv');
SELECT * FROM t;
----
[1, "ann", 10]
[2, "bob, jr", 20]

-- The header shows the separator, and the title lines above it are passed over.
CREATE TABLE t (id INT, name STRING, qty INT)
WITH ('connector' = 'filesystem', 'path' = 'data/report.csv', 'format' = 'csv');
SELECT * FROM t;
----
[1, "nuts, salted", 10]
[2, "bolts", 20]

-- A byte-order mark, CRLF and empty lines, with no header.
CREATE TABLE t (id INT, name STRING, qty INT)
WITH ('connector' = 'filesystem', 'path' = 'data/windows.csv', 'format' = 'csv');
SELECT * FROM t;
----
[1, "ann", 10]
[2, "bob", 20]

-- A pretty-printed sequence, with a byte-order mark and CRLF.
CREATE TABLE t (id INT, name STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/pretty.json', 'format' = 'json');
SELECT * FROM t;
----
[1, "a } {"]
[2, "bob"]

CREATE TABLE t (id INT, name STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/array.json', 'format' = 'json');
SELECT * FROM t;
----
[1, "ann"]
[2, "], ["]

-- An exact key wins wherever it stands, even when its value is null.
CREATE TABLE t (id INT, name STRING)
WITH ('connector' = 'filesystem', 'path' = 'data/key_case.json', 'format' = 'json');
SELECT * FROM t;
----
[1, "ann"]
[2, "exact"]
[3, "exact"]
[4, null]

CREATE TABLE t (id INT, wall TIMESTAMP(3), instant TIMESTAMP_LTZ(3))
WITH ('connector' = 'filesystem', 'path' = 'data/stamps.json', 'format' = 'json');
SELECT * FROM t;
----
[1, "2026-03-04 05:06:07", "2026-03-04 05:06:07Z"]
[2, "2026-03-04 05:06:07.25", "2026-03-04 05:06:07.25Z"]
[3, "2026-03-04 00:00:00", "2026-03-03 23:00:00Z"]
[4, "2026-03-04 23:59:59.999", "2026-03-05 01:30:00Z"]

CREATE TABLE t (id INT, due DATE)
WITH ('connector' = 'filesystem', 'path' = 'data/ambiguous.csv', 'format' = 'csv');
SELECT * FROM t;
----
error: bad record: 03/04/2026 is ambiguous

CREATE TABLE t (n INT)
WITH ('connector' = 'filesystem', 'path' = 'data/misfits.json', 'format' = 'json');
SELECT * FROM t;
----
error: bad record: 3.9 does not fit INT

CREATE TABLE t (ok BOOLEAN)
WITH ('connector' = 'filesystem', 'path' = 'data/misfits.json', 'format' = 'json');
SELECT * FROM t;
----
error: bad record: "maybe" does not fit BOOLEAN

-- 6. Overflow is an error.
SELECT id, i + 1 AS n FROM limits;
----
error: overflow: 2147483647 + 1 does not fit INT

SELECT SUM(i) AS total FROM limits;
----
error: overflow: the sum 2147483654 does not fit INT

-- A SUM is judged by the value that it emits. With execution.runtime-mode left at its default, that is the last.
SELECT SUM(COALESCE(i, -10)) AS total FROM limits;
----
[2147483644]

SELECT id, CAST(b AS INT) AS n FROM limits;
----
error: overflow: 2147483648 does not fit INT

SELECT id, CAST(m AS DECIMAL(5, 2)) AS n FROM limits;
----
error: overflow: 1000.00 does not fit DECIMAL(5, 2)

SELECT id, TRY_CAST(b AS INT) AS a, TRY_CAST(d AS INT) AS c, TRY_CAST(m AS DECIMAL(5, 2)) AS e FROM limits;
----
[1, 7, 7, 7.25]
[2, null, null, null]
[3, null, null, null]

-- A wider type holds the result, and a branch that is not taken does not overflow.
SELECT id, CAST(i AS BIGINT) + 1 AS wider, CASE WHEN i < 100 THEN i + 1 END AS guarded FROM limits;
----
[1, 8, 8]
[2, 2147483648, null]
[3, null, null]

-- 7. Flink's bugs are not copied. A window with an offset keeps every row that is on time.
SET 'table.local-time-zone' = 'UTC';
SELECT window_start, SUM(v) AS total
FROM TUMBLE(TABLE spring, DESCRIPTOR(ts), INTERVAL '1' DAY, INTERVAL '-2' HOUR) GROUP BY window_start, window_end;
----
["2026-03-28 22:00:00", 15]
["2026-03-29 22:00:00", 48]

-- So does a window in a zone other than UTC.
SET 'table.local-time-zone' = 'Europe/Berlin';
SELECT window_start, SUM(v) AS total FROM TUMBLE(TABLE spring, DESCRIPTOR(ts), INTERVAL '1' DAY) GROUP BY window_start, window_end;
----
["2026-03-28 00:00:00", 1]
["2026-03-29 00:00:00", 14]
["2026-03-30 00:00:00", 48]

SELECT team, id FROM scores QUALIFY ROW_NUMBER() OVER (PARTITION BY team ORDER BY pts NULLS LAST) = 1;
----
["a", 1]
["b", 4]

-- The default is for a row that does not exist, not for a NULL.
SELECT id, LAG(pts, 2, -99) OVER (ORDER BY ts) AS back FROM scores;
----
[1, -99]
[2, -99]
[3, 5]
[4, null]
[5, 9]
[6, 3]

-- An aggregate with no GROUP BY gives a row for every outer row.
SELECT l.id, best FROM limits l, LATERAL (SELECT MAX(s.pts) AS best FROM scores s WHERE s.id = l.id * 3);
----
[1, 9]
[2, 4]
[3, null]

CREATE TABLE t (sku STRING, shelf STRING, qty INT)
WITH ('connector' = 'filesystem', 'path' = 'data/canal.json', 'format' = 'canal-json');
SELECT * FROM t;
----
["ink", "C", 9]
["pen", "A", 7]

-- The clocks go forward between rows 2 and 3.
SET 'table.local-time-zone' = 'Europe/Berlin';
SELECT id, FLOOR(ts TO DAY) AS midnight FROM spring;
----
[1, "2026-03-27 23:00:00Z"]
[2, "2026-03-28 23:00:00Z"]
[3, "2026-03-28 23:00:00Z"]
[4, "2026-03-28 23:00:00Z"]
[5, "2026-03-29 22:00:00Z"]
[6, "2026-03-29 22:00:00Z"]

SELECT id, TIMESTAMPDIFF(MONTH, ts, ts - INTERVAL '59' MINUTE) AS months FROM scores WHERE id = 1;
----
[1, 0]

-- Rounding may carry a value out of its type.
SELECT v, TRY_CAST(v AS DECIMAL(6, 2)) AS a FROM (VALUES ('9999.994'), ('9999.995')) AS t(v);
----
["9999.994", 9999.99]
["9999.995", null]

SELECT id, x = y AS same FROM (SELECT id, ROW(id, i) AS x, ROW(id, 7) AS y FROM limits);
----
[1, true]
[2, false]
[3, null]
