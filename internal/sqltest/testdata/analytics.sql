-- OVER, Top-N and windows, combined with each other. The results are recorded from Flink 2.2.

CREATE TABLE staff (
  id INT, name STRING, dept INT, salary INT, bonus DECIMAL(8, 2), boss INT, hired DATE, remote BOOLEAN, rating DOUBLE
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_staff.json', 'format' = 'json');
CREATE TABLE depts (dept INT, title STRING, city STRING, budget INT)
WITH ('connector' = 'filesystem', 'path' = 'data/rel_depts.json', 'format' = 'json');
CREATE TABLE carts (
  id INT, buyer ROW<name STRING, address ROW<city STRING, zip STRING>>, tags ARRAY<STRING>,
  items ARRAY<ROW<sku STRING, qty INT, price DECIMAL(6, 2)>>, attrs MAP<STRING, INT>, grid ARRAY<ARRAY<INT>>
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_carts.json', 'format' = 'json');
CREATE TABLE readings (id INT, sensor STRING, ts TIMESTAMP(3), v INT, WATERMARK FOR ts AS ts - INTERVAL '10' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/rel_readings.json', 'format' = 'json');
CREATE TABLE alarms (alarm STRING, sensor STRING, ts TIMESTAMP(3), severity INT, WATERMARK FOR ts AS ts - INTERVAL '10' SECOND)
WITH ('connector' = 'filesystem', 'path' = 'data/rel_alarms.json', 'format' = 'json');

SELECT name, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY salary DESC, id) AS n FROM staff QUALIFY n <= 2;
----
["Ada", 1]
["Cyd", 2]
["Dev", 2]
["Gus", 1]
["Hal", 2]
["Jo", 1]
["Kit", 1]
["Lou", 1]
["ivy", 1]

SET 'execution.runtime-mode' = 'batch';
SELECT dept, SUM(salary) AS total, RANK() OVER (ORDER BY SUM(salary) DESC) AS r, SUM(SUM(salary)) OVER () AS everything FROM staff GROUP BY dept;
----
[10, 21505, 2, 59706]
[20, 23600, 1, 59706]
[30, 5300, 4, 59706]
[40, 2800, 5, 59706]
[99, null, 6, 59706]
[null, 6501, 3, 59706]

SET 'execution.runtime-mode' = 'batch';
SELECT name FROM (SELECT name, RANK() OVER (PARTITION BY dept ORDER BY salary) AS r FROM staff) WHERE r = 1;
----
["Bo"]
["Eli"]
["Fay"]
["Gus"]
["Hal"]
["Jo"]
["Lou"]

SET 'execution.runtime-mode' = 'batch';
SELECT name, r FROM (SELECT name, DENSE_RANK() OVER (PARTITION BY dept ORDER BY salary) AS r FROM staff) WHERE r <= 2;
----
["Bo", 1]
["Cyd", 2]
["Dev", 2]
["Eli", 1]
["Fay", 1]
["Gus", 1]
["Hal", 1]
["Jo", 1]
["Lou", 1]
["ivy", 2]

SET 'execution.runtime-mode' = 'batch';
SELECT name, PERCENT_RANK() OVER (ORDER BY id) AS p, LEAD(id, 2, 0) OVER (ORDER BY id) AS l, LAG(id, 0) OVER (ORDER BY id) AS z FROM staff;
----
["Ada", 0.0, 3, 1]
["Bo", 0.09090909090909091, 4, 2]
["Cyd", 0.18181818181818182, 5, 3]
["Dev", 0.2727272727272727, 6, 4]
["Eli", 0.36363636363636365, 7, 5]
["Fay", 0.45454545454545453, 8, 6]
["Gus", 0.5454545454545454, 9, 7]
["Hal", 0.6363636363636364, 10, 8]
["Jo", 0.8181818181818182, 12, 10]
["Kit", 0.9090909090909091, 0, 11]
["Lou", 1.0, 0, 12]
["ivy", 0.7272727272727273, 11, 9]

SET 'execution.runtime-mode' = 'batch';
SELECT name, COUNT(*) OVER (ORDER BY rating RANGE BETWEEN 0.5 PRECEDING AND 0.25 FOLLOWING) AS n FROM staff WHERE rating IS NOT NULL;
----
["Ada", 3]
["Bo", 2]
["Cyd", 3]
["Dev", 2]
["Fay", 3]
["Gus", 3]
["Hal", 1]
["Jo", 2]
["Kit", 4]
["Lou", 2]

SET 'execution.runtime-mode' = 'batch';
SELECT name, COUNT(*) OVER (ORDER BY bonus RANGE BETWEEN 100 PRECEDING AND CURRENT ROW) AS n FROM staff WHERE bonus IS NOT NULL;
----
["Ada", 1]
["Cyd", 2]
["Dev", 1]
["Fay", 3]
["Hal", 2]
["Kit", 1]
["Lou", 1]

SET 'execution.runtime-mode' = 'batch';
SELECT name, COUNT(*) OVER (ORDER BY hired RANGE BETWEEN INTERVAL '400' DAY(3) PRECEDING AND CURRENT ROW) AS n FROM staff WHERE hired IS NOT NULL;
----
["Ada", 1]
["Bo", 1]
["Cyd", 2]
["Dev", 1]
["Eli", 1]
["Fay", 2]
["Gus", 1]
["Hal", 2]
["Jo", 3]
["Kit", 2]
["Lou", 2]
["ivy", 2]

SET 'execution.runtime-mode' = 'batch';
SELECT name, SUM(id) OVER (w ORDER BY id) AS a, SUM(id) OVER w AS b FROM staff WINDOW w AS (PARTITION BY dept);
----
["Ada", 1, 6]
["Bo", 3, 6]
["Cyd", 6, 6]
["Dev", 4, 26]
["Eli", 9, 26]
["Fay", 15, 26]
["Gus", 7, 7]
["Hal", 8, 17]
["Jo", 10, 10]
["Kit", 26, 26]
["Lou", 12, 12]
["ivy", 17, 17]

SET 'execution.runtime-mode' = 'batch';
SELECT name, SUM(id) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING) AS a FROM staff;
----
["Ada", null]
["Bo", 1]
["Cyd", 3]
["Dev", 5]
["Eli", 7]
["Fay", 9]
["Gus", 11]
["Hal", 13]
["Jo", 17]
["Kit", 19]
["Lou", 21]
["ivy", 15]

SET 'execution.runtime-mode' = 'batch';
SELECT name, LAG(id, -1) OVER (ORDER BY id) AS a, LAG(id, 1, 0.5) OVER (ORDER BY id) AS b FROM staff;
----
["Ada", 2, 0]
["Bo", 3, 1]
["Cyd", 4, 2]
["Dev", 5, 3]
["Eli", 6, 4]
["Fay", 7, 5]
["Gus", 8, 6]
["Hal", 9, 7]
["Jo", 11, 9]
["Kit", 12, 10]
["Lou", null, 11]
["ivy", 10, 8]

SET 'execution.runtime-mode' = 'batch';
SELECT name FROM staff QUALIFY salary = MAX(salary) OVER (PARTITION BY dept);
----
["Ada"]
["Gus"]
["Kit"]
["Lou"]
["ivy"]

SET 'execution.runtime-mode' = 'batch';
SELECT DISTINCT dept, COUNT(*) OVER (PARTITION BY dept) AS n FROM staff;
----
[10, 3]
[20, 4]
[30, 1]
[40, 1]
[99, 1]
[null, 2]

SELECT name, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY id) AS n FROM staff) WHERE n <= dept / 10;
----
["Ada", 1]
["Dev", 1]
["Eli", 2]
["Gus", 1]
["Jo", 1]
["Lou", 1]

SELECT name, n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY id) AS n FROM staff) WHERE n IN (1, 3);
----
["Ada", 1]
["Cyd", 3]
["Dev", 1]
["Fay", 3]
["Gus", 1]
["Hal", 1]
["Jo", 1]
["Lou", 1]

SELECT name, title FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY id DESC) AS n FROM staff) s JOIN depts d ON s.dept = d.dept WHERE n = 1;
----
["Cyd", "Core"]
["Gus", "Legal"]
["Kit", "Sales"]
["Lou", "Ops"]

WITH r AS (SELECT *, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY id) AS n FROM staff)
SELECT a.name, b.name AS next_one FROM r a JOIN r b ON a.dept = b.dept WHERE a.n = 1 AND b.n = 2;
----
["Ada", "Bo"]
["Dev", "Eli"]

SELECT sensor, COUNT(*) AS n FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY v / 10 ORDER BY ts) AS rn FROM readings) WHERE rn = 1 GROUP BY sensor;
----
["a", 3]
["b", 2]
["c", 1]
[null, 1]

CREATE VIEW firsts AS SELECT * FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY sensor ORDER BY ts) AS rn FROM readings) WHERE rn = 1;
SELECT window_start, COUNT(*) AS n FROM TUMBLE(TABLE firsts, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end;
----
["2024-05-01 10:00:00", 3]
["2024-05-01 10:01:00", 1]

CREATE VIEW events AS SELECT sensor, ts FROM readings UNION ALL SELECT sensor, ts FROM alarms;
SELECT window_start, COUNT(*) AS n FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end;
----
["2024-05-01 10:00:00", 13]
["2024-05-01 10:01:00", 7]
["2024-05-01 10:02:00", 2]
["2024-05-01 10:03:00", 2]
["2024-05-01 10:04:00", 1]

SELECT window_start, COUNT(*) AS n FROM TABLE(TUMBLE((SELECT * FROM readings WHERE v > 9), DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end;
----
["2024-05-01 10:00:00", 4]
["2024-05-01 10:01:00", 2]
["2024-05-01 10:03:00", 1]

WITH high AS (SELECT * FROM readings WHERE v > 9)
SELECT w.window_end, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE high, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) AS w GROUP BY w.window_start, w.window_end;
----
["2024-05-01 10:01:00", 4]
["2024-05-01 10:02:00", 2]
["2024-05-01 10:04:00", 1]

SELECT DISTINCT window_start, window_end, sensor FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '2' MINUTE);
----
["2024-05-01 10:00:00", "2024-05-01 10:02:00", "a"]
["2024-05-01 10:00:00", "2024-05-01 10:02:00", "b"]
["2024-05-01 10:00:00", "2024-05-01 10:02:00", "c"]
["2024-05-01 10:00:00", "2024-05-01 10:02:00", null]
["2024-05-01 10:02:00", "2024-05-01 10:04:00", "a"]
["2024-05-01 10:02:00", "2024-05-01 10:04:00", "b"]

SELECT window_start, SUM(TIMESTAMPDIFF(SECOND, window_start, ts)) AS s FROM HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE, INTERVAL '2' MINUTE)
GROUP BY window_start, window_end;
----
["2024-05-01 09:59:00", 691]
["2024-05-01 10:00:00", 623]
["2024-05-01 10:01:00", 231]
["2024-05-01 10:02:00", 124]
["2024-05-01 10:03:00", 5]

SELECT window_start, COUNT(*) AS n FROM HOP(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE, INTERVAL '2' MINUTE)
WHERE window_start >= TIMESTAMP '2024-05-01 10:01:00' GROUP BY window_start, window_end;
----
["2024-05-01 10:01:00", 6]
["2024-05-01 10:02:00", 2]
["2024-05-01 10:03:00", 1]

SELECT sensor, window_start, window_end, COUNT(*) AS n FROM SESSION(TABLE readings PARTITION BY sensor, DESCRIPTOR(ts), INTERVAL '25' SECOND)
WHERE v > 8 GROUP BY sensor, window_start, window_end;
----
["a", "2024-05-01 10:00:00", "2024-05-01 10:00:30", 2]
["a", "2024-05-01 10:01:31", "2024-05-01 10:01:56", 1]
["a", "2024-05-01 10:03:05", "2024-05-01 10:03:30", 1]
["b", "2024-05-01 10:00:59.999", "2024-05-01 10:01:33", 2]
["c", "2024-05-01 10:01:15", "2024-05-01 10:01:40", 1]
[null, "2024-05-01 10:00:41", "2024-05-01 10:01:06", 1]

SELECT window_start, window_end, COUNT(*) AS n FROM SESSION(TABLE readings PARTITION BY sensor, DESCRIPTOR(ts), INTERVAL '25' SECOND) GROUP BY window_start, window_end;
----
["2024-05-01 10:00:00", "2024-05-01 10:01:25", 5]
["2024-05-01 10:00:12", "2024-05-01 10:00:55", 2]
["2024-05-01 10:00:41", "2024-05-01 10:01:06", 1]
["2024-05-01 10:00:59.999", "2024-05-01 10:01:33", 2]
["2024-05-01 10:01:15", "2024-05-01 10:01:40", 1]
["2024-05-01 10:01:31", "2024-05-01 10:01:56", 1]
["2024-05-01 10:01:58", "2024-05-01 10:02:23", 1]
["2024-05-01 10:02:59", "2024-05-01 10:03:24", 1]
["2024-05-01 10:03:05", "2024-05-01 10:03:30", 1]

SELECT sensor, window_start, window_end, COUNT(*) AS n FROM SESSION(TABLE readings, DESCRIPTOR(ts), INTERVAL '15' SECOND) GROUP BY sensor, window_start, window_end;
----
["a", "2024-05-01 10:00:00", "2024-05-01 10:00:27", 2]
["a", "2024-05-01 10:00:29.999", "2024-05-01 10:00:56", 2]
["a", "2024-05-01 10:00:59.999", "2024-05-01 10:01:30", 1]
["a", "2024-05-01 10:01:31", "2024-05-01 10:01:46", 1]
["a", "2024-05-01 10:02:59", "2024-05-01 10:03:20", 1]
["b", "2024-05-01 10:00:00", "2024-05-01 10:00:27", 1]
["b", "2024-05-01 10:00:29.999", "2024-05-01 10:00:56", 1]
["b", "2024-05-01 10:00:59.999", "2024-05-01 10:01:30", 2]
["b", "2024-05-01 10:02:59", "2024-05-01 10:03:20", 1]
["c", "2024-05-01 10:00:59.999", "2024-05-01 10:01:30", 1]
[null, "2024-05-01 10:00:29.999", "2024-05-01 10:00:56", 1]
[null, "2024-05-01 10:01:58", "2024-05-01 10:02:13", 1]

SELECT window_start, sensor, v > 9 AS high, COUNT(*) AS n FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR)
GROUP BY window_start, window_end, CUBE (sensor, v > 9);
----
["2024-05-01 10:00:00", "a", false, 2]
["2024-05-01 10:00:00", "a", null, 1]
["2024-05-01 10:00:00", "a", null, 7]
["2024-05-01 10:00:00", "a", true, 4]
["2024-05-01 10:00:00", "b", false, 4]
["2024-05-01 10:00:00", "b", null, 5]
["2024-05-01 10:00:00", "b", true, 1]
["2024-05-01 10:00:00", "c", null, 1]
["2024-05-01 10:00:00", "c", true, 1]
["2024-05-01 10:00:00", null, false, 1]
["2024-05-01 10:00:00", null, false, 7]
["2024-05-01 10:00:00", null, null, 15]
["2024-05-01 10:00:00", null, null, 1]
["2024-05-01 10:00:00", null, null, 2]
["2024-05-01 10:00:00", null, true, 1]
["2024-05-01 10:00:00", null, true, 7]

SELECT window_start, MAX(n) AS peak FROM (SELECT window_start, window_end, sensor, COUNT(*) AS n
  FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end, sensor) GROUP BY window_start, window_end;
----
["2024-05-01 10:00:00", 4]
["2024-05-01 10:01:00", 2]
["2024-05-01 10:02:00", 1]
["2024-05-01 10:03:00", 1]

CREATE VIEW minutes AS SELECT window_start, window_end, window_time AS rt, COUNT(*) AS n
FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end, window_time;
SELECT SUM(n) AS n FROM TUMBLE(TABLE minutes, DESCRIPTOR(rt), INTERVAL '2' MINUTE) GROUP BY window_start, window_end;
----
error: Column 'window_start' is ambiguous

SELECT TUMBLE_START(ts, INTERVAL '1' MINUTE) AS s, COUNT(*) AS n FROM readings GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)
HAVING TUMBLE_END(ts, INTERVAL '1' MINUTE) > TIMESTAMP '2024-05-01 10:01:00';
----
["2024-05-01 10:01:00", 5]
["2024-05-01 10:02:00", 1]
["2024-05-01 10:03:00", 1]

SELECT TUMBLE_START(ts, INTERVAL '1' MINUTE, TIME '00:00:20') AS s, COUNT(*) AS n FROM readings GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE, TIME '00:00:20');
----
error: TUMBLE window with alignment is not supported yet.

SELECT TUMBLE_END(rt, INTERVAL '2' MINUTE) AS e, MAX(n) AS n FROM (SELECT TUMBLE_ROWTIME(ts, INTERVAL '1' MINUTE) AS rt, COUNT(*) AS n
  FROM readings GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE)) GROUP BY TUMBLE(rt, INTERVAL '2' MINUTE);
----
["2024-05-01 10:02:00", 8]
["2024-05-01 10:04:00", 1]

SELECT TUMBLE_START(ts, INTERVAL '1' MINUTE) AS s FROM readings GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE);
----
["2024-05-01 10:00:00"]
["2024-05-01 10:01:00"]
["2024-05-01 10:02:00"]
["2024-05-01 10:03:00"]

SELECT id FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '30' SECOND) r WHERE sensor IN
(SELECT sensor FROM TUMBLE(TABLE alarms, DESCRIPTOR(ts), INTERVAL '30' SECOND) a WHERE a.window_start = r.window_start AND a.window_end = r.window_end);
----
[10]
[11]
[14]
[1]
[2]
[3]
[4]

SELECT id FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '30' SECOND) r WHERE sensor NOT IN
(SELECT sensor FROM TUMBLE(TABLE alarms, DESCRIPTOR(ts), INTERVAL '30' SECOND) a WHERE a.window_start = r.window_start AND a.window_end = r.window_end);
----
[12]
[13]
[15]
[9]

SELECT r.window_start, COUNT(*) AS n FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '30' SECOND) r
JOIN TUMBLE(TABLE alarms, DESCRIPTOR(ts), INTERVAL '30' SECOND) a ON a.window_start = r.window_start AND a.window_end = r.window_end
GROUP BY r.window_start, r.window_end;
----
["2024-05-01 10:00:00", 12]
["2024-05-01 10:00:30", 8]
["2024-05-01 10:01:00", 6]
["2024-05-01 10:03:00", 1]

SELECT id, alarm FROM readings r JOIN alarms a ON r.ts = a.ts;
----
[3, "x1"]

SELECT id, alarm, SUM(v) OVER (PARTITION BY alarm ORDER BY r.ts) AS s FROM readings r JOIN alarms a
ON r.sensor = a.sensor AND r.ts BETWEEN a.ts - INTERVAL '20' SECOND AND a.ts;
----
[1, "x1", 10]
[1, "x3", 10]
[11, "x6", 30]
[14, "x9", 40]
[2, "x2", 7]
[3, "x1", 24]
[3, "x3", 24]
[8, "x6", 21]

SELECT id FROM readings r WHERE EXISTS (SELECT 1 FROM alarms a WHERE a.sensor = r.sensor AND a.ts BETWEEN r.ts AND r.ts + INTERVAL '10' SECOND);
----
[11]
[14]
[1]
[2]
[3]
[8]

SELECT id FROM readings ORDER BY ts, id LIMIT 3;
----
[1]
[2]
[3]

CREATE VIEW doubled AS SELECT ts, n FROM readings CROSS JOIN UNNEST(ARRAY[v, v]) AS u (n);
SELECT window_start, SUM(n) AS n FROM TUMBLE(TABLE doubled, DESCRIPTOR(ts), INTERVAL '1' MINUTE) GROUP BY window_start, window_end;
----
["2024-05-01 10:00:00", 206]
["2024-05-01 10:01:00", 132]
["2024-05-01 10:02:00", 2]
["2024-05-01 10:03:00", 80]
