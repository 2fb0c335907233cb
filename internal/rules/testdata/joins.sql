CREATE TABLE a (k INT, x INT, s STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 't');
CREATE TABLE b (k BIGINT, y DOUBLE, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 't');
CREATE TABLE rates (k INT PRIMARY KEY NOT ENFORCED, rate INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts) WITH ('connector' = 't');

SELECT s FROM a JOIN b ON b.k = a.k AND x IS NOT DISTINCT FROM y;
----
Join INNER keys=[CAST(k AS BIGINT) = k, CAST(x AS DOUBLE) IS NOT DISTINCT FROM y] keep=[s]
  Project [s, CAST(k AS BIGINT), CAST(x AS DOUBLE)]
    Scan a columns=[k, x, s]
  Scan b columns=[k, y]

SELECT s FROM a JOIN b ON a.k = b.k OR x = y;
----
Join INNER condition=[CAST(k AS BIGINT) = k OR CAST(x AS DOUBLE) = y] keep=[s]
  Scan a columns=[k, x, s]
  Scan b columns=[k, y]

-- A key that can fail takes its guard along, or stays a condition if there is another key.
SELECT y FROM a LEFT JOIN b ON x = 1 AND CAST(s AS BIGINT) = b.k;
----
Join LEFT keys=[CASE WHEN x = 1 THEN CAST(s AS BIGINT) ELSE NULL END = k] condition=[x = 1] keep=[y]
  Project [x, CASE WHEN x = 1 THEN CAST(s AS BIGINT) ELSE NULL END]
    Scan a columns=[x, s]
  Scan b columns=[k, y]

SELECT y FROM a JOIN b ON a.k = b.k AND CAST(s AS DOUBLE) = y;
----
Join INNER keys=[CAST(k AS BIGINT) = k] condition=[CAST(s AS DOUBLE) = y] keep=[y]
  Project [s, CAST(k AS BIGINT)]
    Scan a columns=[k, s]
  Scan b columns=[k, y]

SET 'execution.runtime-mode' = 'streaming';
SELECT y FROM a, b WHERE a.k = b.k AND b.ts BETWEEN a.ts - INTERVAL '5' SECOND AND a.ts + INTERVAL '1' MINUTE;
----
Join INNER keys=[CAST(k AS BIGINT) = k] condition=[ts >= ts - INTERVAL '+0 00:00:05.000' AND ts <= ts + INTERVAL '+0 00:01:00.000'] keep=[y] interval=[-1m0s <= ts - ts <= 5s]
  Project [ts, CAST(k AS BIGINT)]
    Watermark ts AS ts
      Scan a columns=[k, ts]
  Watermark ts AS ts
    Scan b columns=[k, y, ts]

-- One bound makes no interval.
SET 'execution.runtime-mode' = 'streaming';
SELECT y FROM a, b WHERE a.k = b.k AND b.ts >= a.ts;
----
Join INNER keys=[CAST(k AS BIGINT) = k] condition=[ts >= ts] keep=[y]
  Project [ts, CAST(k AS BIGINT)]
    Scan a columns=[k, ts]
  Scan b columns=[k, y, ts]

SET 'execution.runtime-mode' = 'streaming';
SELECT y FROM TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' MINUTE) l JOIN TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '1' MINUTE) r
USING (window_start, window_end);
----
Join INNER keys=[window_start = window_start, window_end = window_end] keep=[y] per-window
  Project [window_start, window_end]
    WindowTable TUMBLE 1m0s time=ts
      Watermark ts AS ts
        Scan a columns=[ts]
  Project [y, window_start, window_end]
    WindowTable TUMBLE 1m0s time=ts
      Watermark ts AS ts
        Scan b columns=[y, ts]

-- Nor do different windows make a window join.
SET 'execution.runtime-mode' = 'streaming';
SELECT y FROM TUMBLE(TABLE a, DESCRIPTOR(ts), INTERVAL '1' MINUTE) l JOIN TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '2' MINUTE) r
USING (window_start, window_end);
----
Join INNER keys=[window_start = window_start, window_end = window_end] keep=[y]
  Project [window_start, window_end]
    WindowTable TUMBLE 1m0s time=ts
      Watermark ts AS ts
        Scan a columns=[ts]
  Project [y, window_start, window_end]
    WindowTable TUMBLE 2m0s time=ts
      Watermark ts AS ts
        Scan b columns=[y, ts]

-- Versions are never filtered, and only their key is a key of the join.
SELECT rate FROM a JOIN rates FOR SYSTEM_TIME AS OF a.ts AS r ON a.k = r.k AND x = rate WHERE rate > 1 AND x > 2;
----
TemporalJoin INNER keys=[k = k] condition=[x = rate AND rate > 1] keep=[rate] as-of=ts
  Filter x > 2
    Scan a columns=[k, x, ts] bounds=[x > 2]
  Scan rates columns=[k, rate, ts]

CREATE VIEW latest AS SELECT k, y, ts FROM b QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) = 1;
SELECT y FROM a LEFT JOIN latest FOR SYSTEM_TIME AS OF a.ts AS r ON a.k = r.k;
----
TemporalJoin LEFT keys=[CAST(k AS BIGINT) = k] keep=[y] as-of=ts
  Project [ts, CAST(k AS BIGINT)]
    Scan a columns=[k, ts]
  Scan b columns=[k, y, ts]

SELECT y FROM a JOIN b FOR SYSTEM_TIME AS OF a.ts ON a.k = b.k;
----
error: q:1:46: the right side of a temporal join needs a PRIMARY KEY, or must be a view that keeps the last row of each key

SELECT rate FROM a JOIN rates FOR SYSTEM_TIME AS OF a.ts AS r ON x = rate;
----
error: q:1:53: a temporal join must equate its right side's whole key (k)

SELECT s FROM a WHERE k IN (SELECT k FROM b WHERE y > x);
----
Join SEMI keys=[CAST(k AS BIGINT) = k] condition=[y > CAST(x AS DOUBLE)] keep=[s]
  Project [x, s, CAST(k AS BIGINT)]
    Scan a columns=[k, x, s]
  Scan b columns=[k, y]

SELECT s FROM a WHERE k NOT IN (SELECT k FROM b);
----
Join ANTI keys=[CAST(k AS BIGINT) = k] keep=[s] null-aware
  Project [s, CAST(k AS BIGINT)]
    Scan a columns=[k, s]
  Scan b columns=[k]

SELECT s FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE b.k = a.k AND y > 1);
----
Join ANTI keys=[CAST(k AS BIGINT) = k] keep=[s]
  Project [s, CAST(k AS BIGINT)]
    Scan a columns=[k, s]
  Filter y > 1.0 keep=[k]
    Scan b columns=[k, y] bounds=[y > 1.0]

-- An equality lets a subquery be grouped by the inner column.
SELECT s, (SELECT COUNT(*) FROM rates r WHERE r.k = a.k) FROM a;
----
Project [s, COALESCE(COUNT, 0) AS EXPR$1]
  Join LEFT keys=[k IS NOT DISTINCT FROM k] keep=[s, COUNT]
    Scan a columns=[k, s]
    Project [COUNT, k]
      Aggregate keys=[k] calls=[COUNT()]
        Filter k = k
          Scan rates columns=[k]

-- Without one it is computed for each value of the outer column.
SELECT s, (SELECT MAX(rate) FROM rates r WHERE r.k < a.k) FROM a;
----
Project [s, MAX AS EXPR$1]
  Join LEFT keys=[k IS NOT DISTINCT FROM k] keep=[s, MAX]
    #1 Scan a columns=[k, s]
    Project [MAX, k]
      Aggregate keys=[k] calls=[MAX(rate)]
        Join INNER condition=[k < k] keep=[rate, k]
          Scan rates columns=[k, rate]
          Aggregate keys=[k]
            Project [k]
              Reuse #1

SELECT s, rate FROM a, LATERAL (SELECT rate FROM rates r WHERE r.k = a.k ORDER BY rate DESC LIMIT 2);
----
Join INNER keys=[k IS NOT DISTINCT FROM k] keep=[s, rate]
  Scan a columns=[k, s]
  Rank ROW_NUMBER 1..2 partition=[k] order=[rate DESC]
    Project [rate, k]
      Filter k = k
        Scan rates columns=[k, rate]

-- What all branches of an OR have in common can be a key.
SELECT s FROM a, rates r WHERE a.k = r.k AND x = 1 OR rate = 2 AND a.k = r.k;
----
Join INNER keys=[k = k] condition=[x = 1 OR rate = 2] keep=[s]
  Scan a columns=[k, x, s]
  Scan rates columns=[k, rate]

SELECT s FROM a JOIN b ON a.k = b.k OR b.k IS NULL AND a.k IS NULL;
----
Join INNER keys=[CAST(k AS BIGINT) IS NOT DISTINCT FROM k] keep=[s]
  Project [s, CAST(k AS BIGINT)]
    Scan a columns=[k, s]
  Scan b columns=[k]

SELECT s FROM a JOIN b ON a.k = b.k OR b.k IS NULL AND a.x IS NULL;
----
Join INNER condition=[CAST(k AS BIGINT) = k OR k IS NULL AND x IS NULL] keep=[s]
  Scan a columns=[k, x, s]
  Scan b columns=[k]
