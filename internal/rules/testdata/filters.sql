CREATE TABLE a (k INT, x INT, s STRING, tags ARRAY<STRING>) WITH ('connector' = 't');
CREATE TABLE b (k INT, y BIGINT, t STRING) WITH ('connector' = 't');
CREATE TABLE e (k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND) WITH ('connector' = 't');

-- Constants fold, and comparisons with them reach the source.
SELECT k FROM a WHERE x > 1 + 2 AND 'm' <= s AND 1 = 1 AND k <> x;
----
Filter x > 3 AND 'm' <= s AND k <> x keep=[k]
  Scan a columns=[k, x, s] bounds=[x > 3, s >= 'm']

-- A table that is read twice gets no bounds, and one scan.
SELECT k FROM a WHERE x > 1 UNION ALL SELECT x FROM a WHERE s = 'z';
----
UnionAll
  Filter x > 1 keep=[k]
    Project [k, x]
      #1 Scan a columns=[k, x, s]
  Filter s = 'z' keep=[x]
    Project [x, s]
      Reuse #1

SELECT x, t FROM a, b WHERE a.k = b.k AND x > 1 AND t = 'z' AND x < y;
----
Join INNER keys=[k = k] condition=[CAST(x AS BIGINT) < y] keep=[x, t]
  Filter x > 1
    Scan a columns=[k, x] bounds=[x > 1]
  Filter t = 'z'
    Scan b columns=[k, y, t] bounds=[t = 'z']

-- A condition that can fail stays behind the join that guards it.
SELECT x FROM a JOIN b ON a.k = b.k WHERE CAST(s AS INT) > 1;
----
Join INNER keys=[k = k] condition=[CAST(s AS INT) > 1] keep=[x]
  Scan a columns=[k, x, s]
  Scan b columns=[k]

-- An outer join keeps the rows of its preserved side that fail ON.
SELECT x, t FROM a LEFT JOIN b ON a.k = b.k AND x > 1 AND y > 2 WHERE s = 'z' AND t IS NULL;
----
Filter t IS NULL
  Join LEFT keys=[k = k] condition=[x > 1] keep=[x, t]
    Filter s = 'z' keep=[k, x]
      Scan a columns=[k, x, s] bounds=[s = 'z']
    Filter y > 2 keep=[k, t]
      Scan b columns=[k, y, t] bounds=[y > 2]

-- A WHERE that rejects its NULLs makes it an inner join.
SELECT x, t FROM a LEFT JOIN b ON a.k = b.k WHERE y > 2;
----
Join INNER keys=[k = k] keep=[x, t]
  Scan a columns=[k, x]
  Filter y > 2 keep=[k, t]
    Scan b columns=[k, y, t] bounds=[y > 2]

SELECT x, t FROM a FULL JOIN b ON a.k = b.k WHERE y > 2;
----
Join RIGHT keys=[k = k] keep=[x, t]
  Scan a columns=[k, x]
  Filter y > 2 keep=[k, t]
    Scan b columns=[k, y, t] bounds=[y > 2]

SELECT k, tag FROM a, UNNEST(tags) AS u (tag) WHERE x > 1 AND tag <> 'z';
----
Project [k, element AS tag]
  Filter element <> 'z'
    Unnest tags keep=[k] gives=[element]
      Filter x > 1 keep=[k, tags]
        Scan a columns=[k, x, tags] bounds=[x > 1]

SELECT k, COUNT(*) FROM a GROUP BY k HAVING k > 1 AND COUNT(*) > 2;
----
Project [k, COUNT AS EXPR$1]
  Filter COUNT > 2
    Aggregate keys=[k] calls=[COUNT()]
      Filter k > 1
        Scan a columns=[k] bounds=[k > 1]

-- An aggregate of everything has a row even if no row reaches it.
SELECT * FROM (SELECT COUNT(*) AS n FROM a) WHERE 1 = 0;
----
Project [COUNT AS n]
  Filter FALSE
    Aggregate calls=[COUNT()]
      Scan a

SELECT * FROM (SELECT k, x, SUM(x) OVER (PARTITION BY k) AS total FROM a) WHERE k = 1 AND x = 2;
----
Project [k, x, SUM AS total]
  Filter x = 2
    Over partition=[k] range=[UNBOUNDED PRECEDING, UNBOUNDED FOLLOWING] calls=[SUM(x)]
      Filter k = 1
        Scan a columns=[k, x] bounds=[k = 1]

SELECT * FROM (SELECT k FROM a LIMIT 3) WHERE k = 1;
----
Filter k = 1
  Sort limit=3
    Scan a columns=[k]

-- What a condition reads is computed once, and the rest only for the rows that pass.
SELECT * FROM (SELECT x * 2 AS twice, CAST(s AS INT) AS n, k FROM a) WHERE twice > 4 AND k = 1;
----
Project [twice, CAST(s AS INT) AS n, k]
  Filter twice > 4
    Project [k, s, x * 2 AS twice]
      Filter k = 1
        Scan a columns=[k, x, s] bounds=[k = 1]

-- Each reader of a view keeps its own guard.
WITH v AS (SELECT k, CAST(s AS INT) AS n FROM a)
SELECT n FROM v WHERE k = 1 UNION ALL SELECT n FROM v WHERE k = 2;
----
UnionAll
  Project [CAST(s AS INT) AS n]
    Filter k = 1 keep=[s]
      #1 Scan a columns=[k, s]
  Project [CAST(s AS INT) AS n]
    Filter k = 2 keep=[s]
      Reuse #1

-- A watermark sees every row.
SET 'execution.runtime-mode' = 'streaming';
SELECT COUNT(*) FROM TUMBLE(TABLE e, DESCRIPTOR(ts), INTERVAL '1' MINUTE) WHERE k = 1 GROUP BY window_start, window_end;
----
Project [COUNT AS EXPR$0]
  WindowAggregate TUMBLE 1m0s time=ts calls=[COUNT()]
    Filter k = 1 keep=[ts]
      Watermark ts AS ts - INTERVAL '+0 00:00:01.000'
        Scan e columns=[k, ts]

-- It goes if nothing waits for it, and always in batch mode.
SET 'execution.runtime-mode' = 'streaming';
SELECT k FROM e WHERE k = 1;
----
Filter k = 1
  Scan e columns=[k] bounds=[k = 1]

SELECT COUNT(*) FROM TUMBLE(TABLE e, DESCRIPTOR(ts), INTERVAL '1' MINUTE) WHERE k = 1 GROUP BY window_start, window_end;
----
Project [COUNT AS EXPR$0]
  WindowAggregate TUMBLE 1m0s time=ts calls=[COUNT()]
    Filter k = 1 keep=[ts]
      Scan e columns=[k, ts] bounds=[k = 1]

-- Projections merge, unless that would compute something twice.
SELECT n + 1 FROM (SELECT x * 2 AS n FROM a);
----
Project [x * 2 + 1 AS EXPR$0]
  Scan a columns=[x]

SELECT n + n FROM (SELECT x * 2 AS n FROM a);
----
Project [n + n AS EXPR$0]
  Project [x * 2 AS n]
    Scan a columns=[x]

-- Equal subqueries are computed once.
SELECT * FROM (SELECT k, MAX(x) AS m FROM a GROUP BY k) l JOIN (SELECT k, MAX(x) AS n FROM a GROUP BY k) r ON l.k = r.n;
----
Project [k, MAX AS m, k AS k0, MAX AS n]
  Join INNER keys=[k = MAX]
    #1 Aggregate keys=[k] calls=[MAX(x)]
      Scan a columns=[k, x]
    Reuse #1
