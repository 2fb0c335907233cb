-- Joins, ranks and frames in processing time, and frames of DOUBLE. The results follow from the
-- definitions; they are not recorded from Flink.

CREATE TABLE readings (
  id INT, sensor STRING, ts TIMESTAMP(3), v INT, pt AS PROCTIME()
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_readings.json', 'format' = 'json');

CREATE TABLE alarms (
  alarm STRING, sensor STRING, ts TIMESTAMP(3), severity INT, pt AS PROCTIME()
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_alarms.json', 'format' = 'json');

CREATE TABLE rates (
  ccy STRING, rate DECIMAL(8, 4), ts TIMESTAMP(3), PRIMARY KEY (ccy) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_rates.json', 'format' = 'json');

CREATE TABLE trades (
  id INT, ccy STRING, pt AS PROCTIME()
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_trades.json', 'format' = 'json');

SELECT sensor, id FROM readings QUALIFY ROW_NUMBER() OVER (PARTITION BY sensor ORDER BY pt) = 1;
----
["a", 1]
["b", 2]
["c", 10]
[null, 6]

SELECT COUNT(*) n, SUM(id) s FROM (SELECT sensor, id FROM readings QUALIFY ROW_NUMBER() OVER (PARTITION BY sensor ORDER BY pt DESC) = 1);
----
[4, 52]

SELECT id, SUM(v) OVER (PARTITION BY sensor ORDER BY pt) s FROM readings WHERE sensor = 'b';
----
[2, 7]
[5, 5]
[8, 26]
[11, 35]
[15, 36]

-- A bounded right side is read to its end first, and a key has only its last row.
SELECT id, rate FROM trades t LEFT JOIN rates FOR SYSTEM_TIME AS OF t.pt r ON t.ccy = r.ccy WHERE id < 8;
----
[1, 1.0500]
[2, 1.2000]
[3, 1.0500]
[4, 0.0066]
[5, 1.0500]
[6, 1.0500]
[7, null]

SELECT COUNT(*) n FROM readings r LEFT JOIN alarms a ON r.sensor = a.sensor AND a.pt BETWEEN r.pt - INTERVAL '1' HOUR AND r.pt + INTERVAL '1' HOUR;
----
[46]

-- A NULL time is in no interval.
SELECT a.i, b.i j FROM (VALUES (1, TIMESTAMP '2020-01-01 00:00:00'), (2, NULL)) a (i, t) FULL JOIN (VALUES (1, TIMESTAMP '2020-01-01 00:00:01'), (2, NULL)) b (i, t) ON b.t BETWEEN a.t AND a.t + INTERVAL '1' SECOND;
----
[1, 1]
[2, null]
[null, 2]

-- Only the pairs on which the condition fails are set aside.
SET 'runnel.on-error' = 'dead-letter';
SELECT id, alarm FROM readings r JOIN alarms a ON r.sensor = a.sensor AND 10 / (id - severity) > 4;
----
[2, "x10"]
[5, "x2"]
[3, "x1"]
[3, "x3"]
[3, "x8"]
[4, "x3"]
[4, "x9"]

-- A value that has left the frame leaves no trace.
SELECT i, CAST(SUM(x) OVER (ORDER BY i ROWS 1 PRECEDING) AS STRING) AS s
FROM (VALUES (1, 1e20), (2, 1e0), (3, 2e0), (4, CAST('Infinity' AS DOUBLE)), (5, 1e0), (6, 1e0)) t (i, x);
----
[1, "1.0E20"]
[2, "1.0E20"]
[3, "3.0"]
[4, "Infinity"]
[5, "Infinity"]
[6, "2.0"]
