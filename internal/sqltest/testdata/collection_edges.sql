-- Arrays and maps with repeats, NULLs and positions out of range.
SELECT TYPEOF(ARRAY['a', 'bb']) a,
  ARRAY['a', 'bb', s] b, MAP['a', 1, 'a', n, 'bb', 3] c, CAST(MAP['z', 1, 'a', n, 'q', 3, 'bb', 4] AS STRING) d,
  MAP_KEYS(MAP['z', 1, 'a', n, 'q', 3]) e, MAP_KEYS(STR_TO_MAP('z=1,a=2,q=3,bb=' || s)) f,
  MAP_KEYS(MAP_UNION(MAP['z', 1, 'a', n], MAP['q', 3, 'b', 1])) g,
  MAP_KEYS(MAP_FROM_ARRAYS(ARRAY[17, 1, n], ARRAY[1, 2, 3])) h FROM (VALUES ('x', 5), ('y', 4)) AS t(s, n);
----
["ARRAY<VARCHAR(2) NOT NULL> NOT NULL", ["a", "bb", "x"], {"a": 5, "bb": 3}, "{z=1, a=5, q=3, bb=4}", ["z", "a", "q"], ["bb", "a", "q", "z"], ["q", "b", "z", "a"], [17, 1, 5]]
["ARRAY<VARCHAR(2) NOT NULL> NOT NULL", ["a", "bb", "y"], {"a": 4, "bb": 3}, "{z=1, a=4, q=3, bb=4}", ["z", "a", "q"], ["bb", "a", "q", "z"], ["q", "b", "z", "a"], [17, 1, 4]]

SELECT ARRAY[1, n][0] i FROM (VALUES (5), (4)) AS t(n);
----
error: org.apache.flink.table.api.ValidationException: Array element access needs an index starting at 1 but was 0.

SELECT a, b, ARRAY_EXCEPT(a, b) e, ARRAY_INTERSECT(a, b) i, ARRAY_SLICE(a, -9, 2) s, ARRAY_SLICE(a, 2, -2) t,
  ARRAY_SLICE(a, 3, 0) u, ARRAY_SLICE(a, 1, 0) v, ARRAY_SLICE(a, 9) w, ARRAY_SLICE(a, -9, -8) x,
  ARRAY_POSITION(a, CAST(NULL AS INT)) p, ARRAY_SORT(a, FALSE, TRUE) q, ARRAY_CONTAINS(a, CAST(1 AS TINYINT)) o
FROM (VALUES (ARRAY[1, 1, 1, 2, NULL, 3], ARRAY[1, 2, 2]), (ARRAY[3, 3, 1], ARRAY[3, 3, 3])) AS t(a, b);
----
[[1, 1, 1, 2, null, 3], [1, 2, 2], [null, 3], [1, 2], [1, 1], [1, 1, 2, null], [], [1], [], [], null, [null, 3, 2, 1, 1, 1], true]
[[3, 3, 1], [3, 3, 3], [1], [3], [3, 3], [3], [], [3], [], [], null, [3, 3, 1], true]

SELECT MAP_FROM_ARRAYS(k, v) m FROM (VALUES (ARRAY['a', 'b'], ARRAY[1]), (ARRAY['a'], ARRAY[1])) AS t(k, v);
----
error: org.apache.flink.util.FlinkRuntimeException: Invalid function MAP_FROM_ARRAYS call:

SELECT ARRAY_DISTINCT(ARRAY[ROW(n, 'a'), ROW(1, 'a')]) a, ARRAY_MAX(ARRAY[d, 1.25]) b,
  ARRAY_CONTAINS(ARRAY[ARRAY[n], ARRAY[2]], ARRAY[1]) c, ARRAY_SORT(ARRAY[d, 1.25, NULL], CAST(NULL AS BOOLEAN)) e,
  ARRAY_JOIN(ARRAY['a', CAST(n AS STRING)], CAST(NULL AS STRING)) f,
  ARRAY_JOIN(ARRAY['a', CAST(NULL AS STRING)], '-', CAST(NULLIF(n, 1) AS STRING)) g, ARRAY_CONCAT(ARRAY[n]) h,
  MAP_UNION(MAP['a', n], MAP['b', 2], MAP['a', 7]) i
FROM (VALUES (1, 0.5), (3, 7.5)) AS t(n, d);
----
[[{"EXPR$0": 1, "EXPR$1": "a"}], 1.25, true, null, null, null, [1], {"a": 7, "b": 2}]
[[{"EXPR$0": 3, "EXPR$1": "a"}, {"EXPR$0": 1, "EXPR$1": "a"}], 7.50, false, null, null, "a-3", [3], {"a": 7, "b": 2}]
