CREATE TABLE e (k INT, x INT, plain TIMESTAMP(3), ts TIMESTAMP(3), pt AS PROCTIME(), WATERMARK FOR ts AS ts) WITH ('connector' = 't');
CREATE VIEW hops AS SELECT * FROM HOP(TABLE e, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND);
CREATE VIEW sessions AS SELECT * FROM SESSION(TABLE e PARTITION BY k, DESCRIPTOR(ts), INTERVAL '5' SECOND);
SET 'execution.runtime-mode' = 'streaming';

SELECT window_end, k + 1, SUM(x) FROM hops WHERE x > 1 GROUP BY window_start, k + 1, window_end
HAVING window_end > TIMESTAMP '2024-01-01 00:00:00';
----
Project [window_end, k + 1 AS EXPR$1, SUM AS EXPR$2]
  Filter window_end > TIMESTAMP '2024-01-01 00:00:00'
    Project [k + 1, SUM, window_end]
      WindowAggregate HOP 15s every=5s time=window_start keys=[k + 1] calls=[SUM(x)]
        Project [x, ts AS window_start, k + 1]
          Filter x > 1
            Watermark ts AS ts
              Scan e columns=[k, x, ts]

SELECT k, COUNT(*) FROM hops GROUP BY window_start, window_end, ROLLUP (k);
----
Project [k, COUNT AS EXPR$1]
  WindowAggregate HOP 15s every=5s time=ts keys=[k, $set] calls=[COUNT()]
    Project [ts, k, $set]
      Expand sets=[(k), ()]
        Watermark ts AS ts
          Scan e columns=[k, ts]

-- Rows must be put in their windows first if anything else reads those.
SELECT COUNT(*) FROM hops WHERE plain < window_start GROUP BY window_start, window_end;
----
Project [COUNT AS EXPR$0]
  WindowAggregate HOP 15s every=5s attached=[window_start, window_end] calls=[COUNT()]
    Filter plain < window_start keep=[window_start, window_end]
      Project [plain, window_start, window_end]
        WindowTable HOP 15s every=5s time=ts
          Watermark ts AS ts
            Scan e columns=[plain, ts]

SELECT MAX(window_end) FROM hops GROUP BY window_start, window_end;
----
Project [MAX AS EXPR$0]
  WindowAggregate HOP 15s every=5s attached=[window_start, window_end] calls=[MAX(window_end)]
    Project [window_start, window_end]
      WindowTable HOP 15s every=5s time=ts
        Watermark ts AS ts
          Scan e columns=[ts]

SELECT COUNT(*) FROM hops GROUP BY window_start;
----
Project [COUNT AS EXPR$0]
  Aggregate keys=[window_start] calls=[COUNT()]
    Project [window_start]
      WindowTable HOP 15s every=5s time=ts
        Watermark ts AS ts
          Scan e columns=[ts]

SELECT k, COUNT(*) FROM sessions GROUP BY k, window_start, window_end;
----
Project [k, COUNT AS EXPR$1]
  WindowAggregate SESSION 5s time=ts keys=[k] calls=[COUNT()]
    Watermark ts AS ts
      Scan e columns=[k, ts]

-- As in Flink, a filter comes before sessions that are aggregated per partition.
SELECT k, COUNT(*) FROM sessions WHERE x > 1 GROUP BY k, window_start, window_end;
----
Project [k, COUNT AS EXPR$1]
  WindowAggregate SESSION 5s time=ts keys=[k] calls=[COUNT()]
    Filter x > 1 keep=[k, ts]
      Watermark ts AS ts
        Scan e columns=[k, x, ts]

-- Sessions are formed per partition whatever the grouping.
SELECT COUNT(*) FROM sessions GROUP BY window_start, window_end;
----
Project [COUNT AS EXPR$0]
  WindowAggregate SESSION 5s attached=[window_start, window_end] calls=[COUNT()]
    Project [window_start, window_end]
      WindowTable SESSION 5s time=ts partition=[k]
        Watermark ts AS ts
          Scan e columns=[k, ts]

SELECT MAX(n) FROM (SELECT window_start AS s, window_end AS e, COUNT(*) AS n FROM hops GROUP BY k, window_start, window_end) GROUP BY s, e;
----
Project [MAX AS EXPR$0]
  WindowAggregate HOP 15s every=5s attached=[s, e] calls=[MAX(n)]
    Project [window_start AS s, window_end AS e, COUNT AS n]
      WindowAggregate HOP 15s every=5s time=ts keys=[k] calls=[COUNT()]
        Watermark ts AS ts
          Scan e columns=[k, ts]

SELECT TUMBLE_END(pt, INTERVAL '1' HOUR), COUNT(*) FROM e GROUP BY TUMBLE(pt, INTERVAL '1' HOUR);
----
Project [window_end AS EXPR$0, COUNT AS EXPR$1]
  WindowAggregate TUMBLE 1h0m0s processing-time time=pt calls=[COUNT()]
    Project [pt]
      Watermark ts AS ts
        Project [ts, PROCTIME() AS pt]
          Scan e columns=[ts]

SELECT * FROM TUMBLE(TABLE e, DESCRIPTOR(plain), INTERVAL '1' HOUR);
----
error: q:1:15: in streaming mode TUMBLE needs a time attribute, and "plain" is a plain timestamp; use a column with a WATERMARK, or PROCTIME(), that no function, GROUP BY or regular join has touched

SELECT k, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY x DESC) AS n FROM e) WHERE n BETWEEN 2 AND 5 AND x > 1;
----
Project [k, $rank AS n]
  Filter x > 1 keep=[k, $rank]
    Rank ROW_NUMBER 2..5 partition=[k] order=[x DESC] numbered
      Scan e columns=[k, x]

-- With no upper bound every row is numbered.
SELECT k FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts) AS n FROM e) WHERE n > 2;
----
Filter ROW_NUMBER > 2 keep=[k]
  Project [k, ROW_NUMBER]
    Over partition=[k] order=[ts] range=[UNBOUNDED PRECEDING, CURRENT ROW] calls=[ROW_NUMBER()]
      Watermark ts AS ts
        Scan e columns=[k, ts]

SELECT k, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) AS n FROM e) WHERE 1 = n;
----
Project [k, 1 AS n]
  Rank ROW_NUMBER 1..1 partition=[k] order=[ts DESC] deduplicate
    Scan e columns=[k, ts]

SELECT k FROM hops QUALIFY ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY x) < 3;
----
Project [k]
  Rank ROW_NUMBER 1..2 partition=[window_start, window_end] order=[x] per-window
    Project [k, x, window_start, window_end]
      WindowTable HOP 15s every=5s time=ts
        Watermark ts AS ts
          Scan e columns=[k, x, ts]

SELECT k FROM e ORDER BY x DESC LIMIT 3 OFFSET 1;
----
Project [k]
  Rank ROW_NUMBER 2..4 order=[x DESC]
    Scan e columns=[k, x]

SELECT k FROM e ORDER BY ts, x;
----
Project [k]
  Sort order=[ts, x]
    Project [k, ts, x]
      Watermark ts AS ts
        Scan e columns=[k, x, ts]

SELECT k FROM e ORDER BY x;
----
error: q:1:26: in streaming mode ORDER BY must start with a time attribute, ascending; add a LIMIT, or run in batch mode

-- A CAST makes a plain timestamp, even of the same type.
SELECT k FROM e QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY CAST(ts AS TIMESTAMP(3))) = 1;
----
Project [k]
  Rank ROW_NUMBER 1..1 partition=[k] order=[CAST(ts AS TIMESTAMP(3))]
    Project [k, CAST(ts AS TIMESTAMP(3))]
      Scan e columns=[k, ts]
