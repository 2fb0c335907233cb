-- Row pattern matching: quantifiers, skips and navigation. The last row of each key satisfies no condition.
CREATE TABLE steps (id INT, k STRING, ts TIMESTAMP(3), v INT, w INT, WATERMARK FOR ts AS ts - INTERVAL '20' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/match_steps.json', 'format' = 'json');

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 1, 0, 1]
["p", 18, 1, 0, 1]
["p", 19, 1, 0, 1]
["p", 22, 1, 0, 1]
["p", 25, 1, 1, 1]
["p", 27, 1, 0, 1]
["p", 30, 1, 0, 1]
["p", 7, 1, 1, 1]
["p", 9, 1, 0, 1]
["q", 0, 1, 0, 1]
["q", 13, 1, 1, 1]
["q", 14, 1, 0, 1]
["q", 16, 1, 0, 1]
["q", 17, 1, 0, 1]
["q", 2, 1, 0, 1]
["q", 20, 1, 1, 1]
["q", 23, 1, 0, 1]
["q", 24, 1, 1, 1]
["q", 28, 1, 0, 1]
["q", 29, 1, 0, 1]
["q", 31, 1, 0, 1]
["q", 32, 1, 0, 1]
["q", 34, 1, 0, 1]
["q", 35, 1, 0, 1]
["q", 36, 1, 1, 1]
["q", 37, 1, 0, 1]
["q", 38, 1, 1, 1]
["q", 4, 1, 0, 1]
["q", 40, 1, 1, 1]
["q", 41, 1, 0, 1]
["q", 42, 1, 0, 1]
["q", 43, 1, 0, 1]
["q", 8, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A? B C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 0, 1, 1]
["p", 18, 0, 1, 1]
["p", 19, 1, 1, 1]
["p", 22, 0, 1, 1]
["p", 25, 1, 1, 1]
["p", 26, 0, 1, 1]
["p", 27, 0, 1, 1]
["p", 30, 0, 1, 1]
["p", 7, 1, 1, 1]
["p", 9, 0, 1, 1]
["q", 12, 0, 1, 1]
["q", 13, 1, 1, 1]
["q", 14, 0, 1, 1]
["q", 16, 0, 1, 1]
["q", 17, 0, 1, 1]
["q", 2, 1, 1, 1]
["q", 20, 1, 1, 1]
["q", 21, 0, 1, 1]
["q", 23, 0, 1, 1]
["q", 24, 1, 1, 1]
["q", 28, 0, 1, 1]
["q", 29, 0, 1, 1]
["q", 31, 0, 1, 1]
["q", 32, 0, 1, 1]
["q", 34, 1, 1, 1]
["q", 35, 0, 1, 1]
["q", 36, 1, 1, 1]
["q", 37, 0, 1, 1]
["q", 38, 1, 1, 1]
["q", 39, 0, 1, 1]
["q", 4, 0, 1, 1]
["q", 40, 1, 1, 1]
["q", 41, 0, 1, 1]
["q", 42, 0, 1, 1]
["q", 8, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A? B? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 11, 0, 0, 1]
["p", 18, 1, 0, 1]
["p", 22, 0, 0, 1]
["p", 25, 0, 0, 1]
["p", 26, 0, 1, 1]
["p", 30, 0, 0, 1]
["p", 33, 0, 0, 1]
["p", 7, 1, 1, 1]
["q", 0, 0, 0, 1]
["q", 12, 0, 1, 1]
["q", 14, 1, 0, 1]
["q", 17, 0, 0, 1]
["q", 2, 0, 0, 1]
["q", 20, 0, 0, 1]
["q", 21, 0, 1, 1]
["q", 24, 0, 0, 1]
["q", 28, 1, 0, 1]
["q", 31, 0, 0, 1]
["q", 32, 0, 0, 1]
["q", 34, 0, 0, 1]
["q", 35, 0, 0, 1]
["q", 36, 0, 0, 1]
["q", 37, 1, 0, 1]
["q", 39, 0, 1, 1]
["q", 4, 0, 0, 1]
["q", 41, 1, 0, 1]
["q", 43, 0, 0, 1]
["q", 44, 0, 0, 1]
["q", 8, 0, 0, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B* C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 1, 3, 1]
["p", 11, 1, 2, 1]
["p", 18, 1, 0, 1]
["p", 19, 1, 5, 1]
["p", 22, 1, 4, 1]
["p", 25, 1, 3, 1]
["p", 27, 1, 1, 1]
["p", 3, 1, 8, 1]
["p", 30, 1, 0, 1]
["p", 6, 1, 6, 1]
["p", 7, 1, 5, 1]
["p", 9, 1, 4, 1]
["q", 0, 1, 0, 1]
["q", 13, 1, 3, 1]
["q", 14, 1, 2, 1]
["q", 16, 1, 1, 1]
["q", 17, 1, 0, 1]
["q", 2, 1, 7, 1]
["q", 20, 1, 7, 1]
["q", 23, 1, 5, 1]
["q", 24, 1, 4, 1]
["q", 28, 1, 3, 1]
["q", 29, 1, 2, 1]
["q", 31, 1, 1, 1]
["q", 32, 1, 0, 1]
["q", 34, 1, 1, 1]
["q", 35, 1, 0, 1]
["q", 36, 1, 1, 1]
["q", 37, 1, 0, 1]
["q", 38, 1, 1, 1]
["q", 4, 1, 6, 1]
["q", 40, 1, 2, 1]
["q", 41, 1, 1, 1]
["q", 42, 1, 0, 1]
["q", 8, 1, 5, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A* B* C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
error: org.apache.flink.cep.pattern.MalformedPatternException: Optional pattern cannot be preceded by greedy pattern

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A+ B+ C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 22, 2, 3, 1]
["p", 3, 1, 8, 1]
["q", 0, 4, 5, 1]
["q", 23, 11, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A+? B C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 18, 2, 1, 1]
["p", 27, 1, 1, 1]
["p", 6, 2, 1, 1]
["q", 0, 2, 1, 1]
["q", 13, 1, 1, 1]
["q", 17, 2, 1, 1]
["q", 24, 1, 1, 1]
["q", 31, 1, 1, 1]
["q", 35, 2, 1, 1]
["q", 40, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A{2,} B*? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
error: org.apache.flink.cep.pattern.MalformedPatternException: Optional pattern cannot be preceded by greedy pattern

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A{2} B{1,3}? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 2, 2, 1]
["p", 18, 2, 1, 1]
["p", 19, 2, 2, 1]
["p", 22, 2, 1, 1]
["p", 6, 2, 1, 1]
["p", 7, 2, 1, 1]
["p", 9, 2, 3, 1]
["q", 0, 2, 1, 1]
["q", 13, 2, 1, 1]
["q", 14, 2, 1, 1]
["q", 17, 2, 1, 1]
["q", 2, 2, 2, 1]
["q", 23, 2, 1, 1]
["q", 24, 2, 1, 1]
["q", 28, 2, 1, 1]
["q", 29, 2, 1, 1]
["q", 32, 2, 1, 1]
["q", 35, 2, 1, 1]
["q", 37, 2, 1, 1]
["q", 4, 2, 1, 1]
["q", 40, 2, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B C?) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 1, 1, 0]
["p", 11, 1, 1, 0]
["p", 19, 1, 1, 0]
["p", 22, 1, 1, 0]
["p", 25, 1, 1, 0]
["p", 27, 1, 1, 0]
["p", 3, 1, 1, 0]
["p", 6, 1, 1, 0]
["p", 7, 1, 1, 0]
["p", 9, 1, 1, 0]
["q", 13, 1, 1, 0]
["q", 14, 1, 1, 0]
["q", 16, 1, 1, 0]
["q", 2, 1, 1, 0]
["q", 20, 1, 1, 0]
["q", 23, 1, 1, 0]
["q", 24, 1, 1, 0]
["q", 28, 1, 1, 0]
["q", 29, 1, 1, 0]
["q", 31, 1, 1, 0]
["q", 34, 1, 1, 0]
["q", 36, 1, 1, 0]
["q", 38, 1, 1, 0]
["q", 4, 1, 1, 0]
["q", 40, 1, 1, 0]
["q", 41, 1, 1, 0]
["q", 43, 1, 1, 0]
["q", 8, 1, 1, 0]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B C+?) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 19, 1, 1, 1]
["p", 27, 1, 1, 1]
["p", 7, 1, 1, 1]
["q", 13, 1, 1, 1]
["q", 2, 1, 1, 1]
["q", 20, 1, 1, 1]
["q", 24, 1, 1, 1]
["q", 31, 1, 1, 1]
["q", 36, 1, 1, 1]
["q", 40, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B C*?) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 11, 1, 1, 0]
["p", 19, 1, 1, 0]
["p", 25, 1, 1, 0]
["p", 27, 1, 1, 0]
["p", 3, 1, 1, 0]
["p", 6, 1, 1, 0]
["p", 9, 1, 1, 0]
["q", 13, 1, 1, 0]
["q", 16, 1, 1, 0]
["q", 2, 1, 1, 0]
["q", 20, 1, 1, 0]
["q", 23, 1, 1, 0]
["q", 28, 1, 1, 0]
["q", 31, 1, 1, 0]
["q", 34, 1, 1, 0]
["q", 36, 1, 1, 0]
["q", 38, 1, 1, 0]
["q", 40, 1, 1, 0]
["q", 43, 1, 1, 0]
["q", 8, 1, 1, 0]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B+ C?) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
error: org.apache.flink.cep.pattern.MalformedPatternException: Optional pattern cannot be preceded by greedy pattern

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A+? B+? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 2, 2, 1]
["p", 11, 1, 2, 1]
["p", 18, 2, 1, 1]
["p", 19, 1, 1, 1]
["p", 22, 2, 1, 1]
["p", 25, 1, 1, 1]
["p", 27, 1, 1, 1]
["p", 3, 1, 4, 1]
["p", 6, 2, 1, 1]
["p", 7, 1, 1, 1]
["p", 9, 1, 1, 1]
["q", 0, 2, 1, 1]
["q", 13, 1, 1, 1]
["q", 14, 1, 1, 1]
["q", 16, 1, 1, 1]
["q", 17, 2, 1, 1]
["q", 2, 1, 1, 1]
["q", 20, 1, 1, 1]
["q", 23, 2, 1, 1]
["q", 24, 1, 1, 1]
["q", 28, 1, 1, 1]
["q", 29, 1, 1, 1]
["q", 31, 1, 1, 1]
["q", 32, 2, 1, 1]
["q", 34, 1, 1, 1]
["q", 35, 2, 1, 1]
["q", 36, 1, 1, 1]
["q", 37, 2, 1, 1]
["q", 38, 1, 1, 1]
["q", 4, 2, 1, 1]
["q", 40, 1, 1, 1]
["q", 41, 1, 1, 1]
["q", 8, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B{2,3} C{2,3}?) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 1, 3, 2]
["p", 11, 1, 2, 2]
["q", 28, 1, 3, 2]
["q", 29, 1, 2, 2]
["q", 40, 1, 2, 2]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A{2,}? B? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 18, 2, 0, 1]
["p", 27, 2, 0, 1]
["p", 6, 3, 0, 1]
["q", 0, 2, 0, 1]
["q", 13, 2, 0, 1]
["q", 17, 2, 1, 1]
["q", 24, 2, 0, 1]
["q", 31, 2, 0, 1]
["q", 35, 3, 0, 1]
["q", 40, 2, 0, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO LAST B PATTERN (A B+? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 1, 3, 1]
["p", 19, 1, 1, 1]
["p", 22, 1, 2, 1]
["p", 27, 1, 1, 1]
["p", 3, 1, 4, 1]
["p", 9, 1, 1, 1]
["q", 13, 1, 1, 1]
["q", 14, 1, 1, 1]
["q", 16, 1, 1, 1]
["q", 2, 1, 1, 1]
["q", 20, 1, 1, 1]
["q", 23, 1, 2, 1]
["q", 28, 1, 1, 1]
["q", 29, 1, 1, 1]
["q", 31, 1, 1, 1]
["q", 34, 1, 1, 1]
["q", 36, 1, 1, 1]
["q", 38, 1, 1, 1]
["q", 4, 1, 2, 1]
["q", 40, 1, 1, 1]
["q", 41, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO FIRST B PATTERN (A+? B+? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 10, 2, 2, 1]
["p", 18, 2, 1, 1]
["p", 22, 2, 1, 1]
["p", 27, 1, 1, 1]
["p", 3, 1, 4, 1]
["p", 6, 2, 1, 1]
["p", 9, 1, 1, 1]
["q", 0, 2, 1, 1]
["q", 13, 1, 1, 1]
["q", 14, 1, 1, 1]
["q", 16, 1, 1, 1]
["q", 17, 2, 1, 1]
["q", 23, 2, 1, 1]
["q", 28, 1, 1, 1]
["q", 29, 1, 1, 1]
["q", 31, 1, 1, 1]
["q", 32, 2, 1, 1]
["q", 35, 2, 1, 1]
["q", 37, 2, 1, 1]
["q", 4, 2, 1, 1]
["q", 40, 1, 1, 1]
["q", 41, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO C PATTERN (A B C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
["p", 19, 1, 1, 1]
["p", 25, 1, 1, 1]
["p", 27, 1, 1, 1]
["p", 7, 1, 1, 1]
["q", 13, 1, 1, 1]
["q", 16, 1, 1, 1]
["q", 2, 1, 1, 1]
["q", 20, 1, 1, 1]
["q", 24, 1, 1, 1]
["q", 29, 1, 1, 1]
["q", 34, 1, 1, 1]
["q", 36, 1, 1, 1]
["q", 38, 1, 1, 1]
["q", 40, 1, 1, 1]
["q", 8, 1, 1, 1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO FIRST A PATTERN (A B C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
error: org.apache.flink.util.FlinkRuntimeException: Could not skip to first element of a match.

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(id) AS head, COUNT(A.id) AS a, COUNT(B.id) AS b, COUNT(C.id) AS c
  AFTER MATCH SKIP TO LAST B PATTERN (A B? C) DEFINE A AS A.v > 2, B AS B.v < 8, C AS C.v > 4);
----
error: org.apache.flink.util.FlinkRuntimeException: Could not skip to B. No such element in the found match {A=[EventId{id=0, timestamp=1714557602000}], C=[EventId{id=0, timestamp=1714557620000}]}

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS head, C.id AS tail, MATCH_ROWTIME() AS at_time
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B* C) DEFINE B AS B.v < A.v + 2, C AS C.v >= A.v + 2);
----
["p", 1, 3, "2024-05-01 10:00:33"]
["p", 10, 19, "2024-05-01 10:03:10"]
["p", 11, 19, "2024-05-01 10:03:10"]
["p", 15, 18, "2024-05-01 10:03:10"]
["p", 18, 19, "2024-05-01 10:03:10"]
["p", 22, 33, "2024-05-01 11:00:00"]
["p", 25, 30, "2024-05-01 11:00:00"]
["p", 26, 27, "2024-05-01 11:00:00"]
["p", 27, 33, "2024-05-01 11:00:00"]
["p", 3, 10, "2024-05-01 10:01:42"]
["p", 30, 33, "2024-05-01 11:00:00"]
["p", 5, 7, "2024-05-01 10:01:42"]
["p", 6, 10, "2024-05-01 10:01:42"]
["p", 7, 10, "2024-05-01 10:01:42"]
["p", 9, 10, "2024-05-01 10:01:42"]
["q", 12, 13, "2024-05-01 11:00:01"]
["q", 13, 20, "2024-05-01 11:00:01"]
["q", 14, 16, "2024-05-01 11:00:01"]
["q", 16, 36, "2024-05-01 11:00:01"]
["q", 17, 36, "2024-05-01 11:00:01"]
["q", 21, 23, "2024-05-01 11:00:01"]
["q", 23, 34, "2024-05-01 11:00:01"]
["q", 24, 34, "2024-05-01 11:00:01"]
["q", 28, 29, "2024-05-01 11:00:01"]
["q", 29, 34, "2024-05-01 11:00:01"]
["q", 31, 34, "2024-05-01 11:00:01"]
["q", 32, 34, "2024-05-01 11:00:01"]
["q", 35, 36, "2024-05-01 11:00:01"]
["q", 37, 38, "2024-05-01 11:00:01"]
["q", 39, 40, "2024-05-01 11:00:01"]
["q", 4, 16, "2024-05-01 11:00:01"]
["q", 41, 42, "2024-05-01 11:00:01"]
["q", 42, 43, "2024-05-01 11:00:01"]
["q", 8, 20, "2024-05-01 11:00:01"]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS head, C.id AS tail
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B*? C) WITHIN INTERVAL '1' MINUTE DEFINE B AS B.v > 0, C AS C.v >= A.v + 3);
----
["p", 1, 3]
["p", 15, 19]
["p", 26, 27]
["p", 5, 10]
["q", 12, 13]
["q", 14, 16]
["q", 21, 23]
["q", 28, 29]
["q", 31, 36]
["q", 37, 38]
["q", 39, 40]
["q", 41, 42]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(A.id, 1) AS a1, LAST(A.id, 2) AS a2, LAST(id, 1) AS before_end, LAST(A.v * A.w) AS product, v AS v, FIRST(COALESCE(A.w, -1), 2) AS third
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A+ B) DEFINE A AS A.v > 0 AND (LAST(A.v, 1) IS NULL OR A.v > LAST(A.v, 1)), B AS v > 0);
----
["p", 18, 15, 19, 16, 6, 2]
["p", 3, null, 3, null, 2, -1]
["p", 7, null, 7, 4, 4, -1]
["p", null, null, 10, 18, 5, -1]
["p", null, null, 25, 15, 2, -1]
["q", 29, null, 29, 6, 6, -1]
["q", 34, null, 34, 16, 7, -1]
["q", 43, null, 43, 18, 6, -1]
["q", 8, null, 8, 6, 1, -1]
["q", null, null, 0, null, 8, -1]
["q", null, null, 13, 12, 3, -1]
["q", null, null, 16, null, 7, -1]
["q", null, null, 20, null, 1, -1]
["q", null, null, 23, null, 5, -1]
["q", null, null, 36, 9, 3, -1]
["q", null, null, 38, 18, 1, -1]
["q", null, null, 40, 16, 3, -1]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES FIRST(A.id) AS head, AVG(A.v) AS mean, SUM(A.v * A.w) AS weighted, MIN(w) AS least_w, COUNT(A.w) AS n, COUNT(*) AS all_rows
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A+ B) DEFINE A AS A.v > 0 AND AVG(A.v) < 6, B AS COUNT(*) > 2 AND B.v > 0);
----
["p", 26, 5, 18, 2, 2, 4]
["q", 14, 5, 9, 3, 1, 4]
["q", 23, 5, 45, 1, 6, 9]
["q", 41, 4, 12, 2, 1, 3]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS head, LISTAGG(CAST(B.v AS STRING)) AS vs, LAST_VALUE(B.w) AS w
  AFTER MATCH SKIP TO NEXT ROW PATTERN (A B{2,3}? C) DEFINE B AS SUM(B.v) > A.v, C AS C.v = LAST(v, 2) OR C.v > MAX(B.v));
----
["p", 26, "6,7", 2]
["p", 5, "3,4,4", 3]
["p", 6, "4,4", 3]
["q", 12, "6,3", 3]
["q", 14, "7,7", null]
["q", 21, "5,5,3", 1]
["q", 28, "6,6,5", 1]
["q", 32, "8,7", 1]
["q", 35, "9,3", 1]
["q", 39, "8,3,6", 2]
["q", 4, "6,1", 2]
["q", 41, "6,9", 2]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS head, B.id AS tail
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B) DEFINE A AS B.v IS NULL AND A.v > 5, B AS 10 / (B.v - A.v + 10) > 0);
----
["p", 10, 11]
["p", 19, 22]
["q", 0, 2]
["q", 13, 14]
["q", 16, 17]
["q", 20, 21]
["q", 29, 31]
["q", 34, 35]
["q", 36, 37]
["q", 38, 39]
["q", 40, 41]
["q", 43, 44]
["q", 8, 12]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS a
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B+) DEFINE A AS A.v > 1);
----
error: org.apache.flink.table.api.TableException: Greedy quantifiers are not allowed as the last element of a Pattern yet. Finish your pattern with either a simple variable or reluctant quantifier.

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS a
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A?) DEFINE A AS A.v > 1);
----
error: org.apache.flink.table.api.TableException: Patterns that can produce empty matches are not supported. There must be at least one non-optional state.

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS a
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B A) DEFINE A AS A.v > 1);
----
error: org.apache.flink.table.api.TableException: Pattern variables must be unique. That might change in the future.

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS a
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B) DEFINE B AS B.v > PREV(B.v));
----
error: org.apache.flink.table.api.TableException: Flink does not support physical offsets within partition.

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES SUM(A.v + B.v) AS a
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B) DEFINE A AS A.v > 1);
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Multiple pattern variables in 'SUM(`A`.`v` + `B`.`v`)'

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS a
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B) DEFINE Z AS v > 1);
----
["p", 10]
["p", 15]
["p", 19]
["p", 1]
["p", 25]
["p", 27]
["p", 33]
["p", 5]
["p", 7]
["q", 0]
["q", 12]
["q", 14]
["q", 17]
["q", 21]
["q", 24]
["q", 29]
["q", 32]
["q", 35]
["q", 37]
["q", 39]
["q", 41]
["q", 43]
["q", 4]

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES A.id AS k
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B) DEFINE A AS v > 7);
----
error: org.apache.flink.table.api.ValidationException: Columns ambiguously defined: {k}

SELECT * FROM steps MATCH_RECOGNIZE (
  PARTITION BY k ORDER BY ts MEASURES CLASSIFIER() AS c
  AFTER MATCH SKIP PAST LAST ROW PATTERN (A B) DEFINE A AS v > 1);
----
error: org.apache.flink.table.planner.codegen.CodeGenException: Unsupported call: CLASSIFIER()

SELECT * FROM (SELECT id, v, PROCTIME() AS pt FROM steps) MATCH_RECOGNIZE (
  ORDER BY pt MEASURES A.id AS head, B.id AS tail PATTERN (A B) DEFINE B AS B.v > A.v + 3);
----
[1, 0]
[12, 13]
[14, 16]
[18, 19]
[21, 23]
[26, 27]
[28, 30]
[32, 33]
[37, 38]
[39, 40]
[41, 43]

SET 'execution.runtime-mode' = 'batch';
SELECT * FROM (SELECT id, v, CAST(FLOOR(ts TO MINUTE) AS TIMESTAMP(6)) AS m FROM steps) MATCH_RECOGNIZE (
  ORDER BY m, id DESC MEASURES A.id AS head, B.id AS tail PATTERN (A B) DEFINE B AS B.v > A.v + 3);
----
[1, 0]
[12, 23]
[21, 20]
[3, 2]
[37, 36]
[39, 38]
[41, 40]
[6, 17]
