-- Top-N, ORDER BY and OVER at their edges: ties, NULL, empty frames and changing inputs.

CREATE TABLE staff (
  id INT, name STRING, dept INT, salary INT, bonus DECIMAL(8, 2), boss INT, hired DATE, remote BOOLEAN, rating DOUBLE
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_staff.json', 'format' = 'json');

CREATE TABLE readings (
  id INT, sensor STRING, ts TIMESTAMP(3), v INT,
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_readings.json', 'format' = 'json');

CREATE TABLE accounts (
  id INT, owner STRING, branch STRING, balance INT,
  PRIMARY KEY (id) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_accounts.json', 'format' = 'debezium-json');

SET 'execution.runtime-mode' = 'batch';
SELECT dept, name, r FROM (SELECT *, RANK() OVER (ORDER BY dept DESC) AS r FROM staff) WHERE r <= 4;
----
[20, "Dev", 4]
[20, "Eli", 4]
[20, "Fay", 4]
[20, "Kit", 4]
[30, "Gus", 3]
[40, "Lou", 2]
[99, "Jo", 1]

SET 'execution.runtime-mode' = 'batch';
SELECT dept, name, r FROM (SELECT *, DENSE_RANK() OVER (ORDER BY dept) AS r FROM staff) WHERE r BETWEEN 2 AND 3;
----
[10, "Ada", 2]
[10, "Bo", 2]
[10, "Cyd", 2]
[20, "Dev", 3]
[20, "Eli", 3]
[20, "Fay", 3]
[20, "Kit", 3]

SET 'execution.runtime-mode' = 'batch';
SELECT name FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY id) AS rn FROM staff) WHERE rn > 2;
----
["Cyd"]
["Fay"]
["Kit"]

SELECT name, rn FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY remote ORDER BY dept) AS rn FROM staff) WHERE rn <= 2;
----
["Ada", 2]
["Bo", 2]
["Eli", 1]
["Hal", 1]
["Jo", 2]
["ivy", 1]

SELECT branch, id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY branch ORDER BY balance DESC, id) AS rn FROM accounts) WHERE rn = 1;
----
["e", 8]
["n", 3]
["s", 4]
["x", 9]
[null, 6]

SELECT COUNT(*) AS n FROM (SELECT id FROM accounts LIMIT 3);
----
[3]

SELECT id FROM staff LIMIT 0;
----

SET 'execution.runtime-mode' = 'batch';
SELECT name, bonus FROM staff ORDER BY bonus DESC NULLS FIRST, name LIMIT 5 OFFSET 2;
---- ordered
["Gus", null]
["Jo", null]
["ivy", null]
["Kit", 999.99]
["Ada", 500.50]

SET 'execution.runtime-mode' = 'batch';
SELECT name FROM staff ORDER BY rating DESC, name;
---- ordered
["Jo"]
["Ada"]
["Kit"]
["Cyd"]
["Fay"]
["Bo"]
["Gus"]
["Dev"]
["Lou"]
["Hal"]
["Eli"]
["ivy"]

SELECT id, ts FROM readings ORDER BY ts, id DESC;
---- ordered
[1, "2024-05-01 10:00:00"]
[3, "2024-05-01 10:00:05"]
[2, "2024-05-01 10:00:12"]
[4, "2024-05-01 10:00:29.999"]
[5, "2024-05-01 10:00:30"]
[7, "2024-05-01 10:00:35"]
[6, "2024-05-01 10:00:41"]
[8, "2024-05-01 10:00:59.999"]
[9, "2024-05-01 10:01:00"]
[11, "2024-05-01 10:01:08"]
[10, "2024-05-01 10:01:15"]
[12, "2024-05-01 10:01:31"]
[13, "2024-05-01 10:01:58"]
[15, "2024-05-01 10:02:59"]
[14, "2024-05-01 10:03:05"]

SELECT sensor, id, rn FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY sensor ORDER BY ts DESC) AS rn FROM readings) WHERE rn <= 2;
----
["a", 12, 2]
["a", 14, 1]
["b", 11, 2]
["b", 15, 1]
["c", 10, 1]
[null, 13, 1]
[null, 6, 2]

SELECT COUNT(*) AS n, TUMBLE_END(ts, INTERVAL '10' SECOND) AS closed FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY sensor ORDER BY ts) AS rn FROM readings) WHERE rn = 1 GROUP BY TUMBLE(ts, INTERVAL '10' SECOND);
----
[1, "2024-05-01 10:00:10"]
[1, "2024-05-01 10:00:20"]
[1, "2024-05-01 10:00:50"]
[1, "2024-05-01 10:01:20"]

SELECT window_end, id FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY v DESC, id) AS rn FROM CUMULATE(TABLE readings, DESCRIPTOR(ts), INTERVAL '30' SECOND, INTERVAL '1' MINUTE)) WHERE rn = 2;
----
["2024-05-01 10:00:30", 1]
["2024-05-01 10:01:00", 8]
["2024-05-01 10:01:30", 11]
["2024-05-01 10:02:00", 12]

SELECT id, RANK() OVER (ORDER BY ts) AS r, DENSE_RANK() OVER (ORDER BY ts) AS d FROM readings;
----
[1, 1, 1]
[10, 11, 11]
[11, 10, 10]
[12, 12, 12]
[13, 13, 13]
[14, 15, 15]
[15, 14, 14]
[2, 3, 3]
[3, 2, 2]
[4, 4, 4]
[5, 5, 5]
[6, 7, 7]
[7, 6, 6]
[8, 8, 8]
[9, 9, 9]

-- A NULL stays NULL, where Flink gives an empty string.
SELECT id, LAG(v, 0) OVER w AS same, LAG(sensor, 3, 'none') OVER w AS back FROM readings WINDOW w AS (ORDER BY ts);
----
[1, 10, "none"]
[10, 30, "b"]
[11, 9, null]
[12, 14, "a"]
[13, 5, "b"]
[14, 40, "a"]
[15, 1, "c"]
[2, 7, "none"]
[3, 14, "none"]
[4, 3, "a"]
[5, -2, "a"]
[6, 50, "a"]
[7, null, "b"]
[8, 21, "b"]
[9, 8, "a"]

SELECT id, FIRST_VALUE(v) OVER w AS opening, LAST_VALUE(v) OVER w AS closing FROM readings WINDOW w AS (PARTITION BY sensor ORDER BY ts ROWS 1 PRECEDING);
----
[1, 10, 10]
[10, 30, 30]
[11, 21, 9]
[12, 8, 14]
[13, 50, 5]
[14, 14, 40]
[15, 9, 1]
[2, 7, 7]
[3, 10, 14]
[4, 14, 3]
[5, 7, -2]
[6, 50, 50]
[7, 3, 3]
[8, -2, 21]
[9, 8, 8]

SET 'execution.runtime-mode' = 'batch';
SELECT id, FIRST_VALUE(v) OVER w AS opening, LAST_VALUE(v) OVER w AS closing FROM readings WINDOW w AS (PARTITION BY sensor ORDER BY ts ROWS 1 PRECEDING);
----
[1, 10, 10]
[10, 30, 30]
[11, 21, 9]
[12, 8, 14]
[13, 50, 5]
[14, 14, 40]
[15, 9, 1]
[2, 7, 7]
[3, 10, 14]
[4, 14, 3]
[5, 7, -2]
[6, 50, 50]
[7, 3, 3]
[8, -2, 21]
[9, 8, 8]

SELECT id, LISTAGG(sensor) OVER w AS seen, STDDEV_POP(CAST(v AS DOUBLE)) OVER w AS spread FROM readings WINDOW w AS (ORDER BY ts ROWS 2 PRECEDING);
----
[1, "a", 0.0]
[10, "a,b,c", 10.143416036468626]
[11, "b,a,b", 5.90668171555645]
[12, "b,c,a", 8.9566858950296]
[13, "c,a", 10.338708279513881]
[14, "b,a", 17.518244457961217]
[15, "a,b", 5.436502143433363]
[2, "a,a,b", 2.867441755680877]
[3, "a,a", 2.0]
[4, "a,b,a", 4.546060565661952]
[5, "b,a,b", 3.6817870057290873]
[6, "b,a", 26.0]
[7, "a,b,a", 2.5]
[8, "a,b", 14.5]
[9, "b,a", 17.556258776351587]

SELECT id, SUM(balance) OVER (PARTITION BY branch ORDER BY id) AS so_far FROM accounts;
----
[1, 5]
[2, 20]
[3, 75]
[4, 410]
[6, 300]
[7, 410]
[8, 605]
[9, 33]

SELECT id, COUNT(*) OVER (ORDER BY dept ROWS UNBOUNDED PRECEDING) AS n FROM staff WHERE dept IS NOT NULL;
----
[1, 1]
[10, 10]
[11, 7]
[12, 9]
[2, 2]
[3, 3]
[4, 4]
[5, 5]
[6, 6]
[7, 8]

SELECT id, COUNT(*) OVER (ORDER BY dept) AS n FROM staff WHERE dept IS NOT NULL;
----
[1, 3]
[10, 10]
[11, 7]
[12, 9]
[2, 3]
[3, 3]
[4, 7]
[5, 7]
[6, 7]
[7, 8]

SET 'execution.runtime-mode' = 'batch';
SELECT id, SUM(salary) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING) AS before_, COUNT(*) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING) AS after_ FROM staff;
----
[1, null, 10]
[10, 8300, 1]
[11, 6501, 0]
[12, 3501, 0]
[2, null, 9]
[3, 9100, 8]
[4, 15300, 7]
[5, 12405, 6]
[6, 13605, 5]
[7, 11500, 4]
[8, 8200, 3]
[9, 9400, 2]

SET 'execution.runtime-mode' = 'batch';
SELECT id, COUNT(*) OVER (ORDER BY salary DESC RANGE BETWEEN 500 PRECEDING AND 1000 FOLLOWING) AS near_pay FROM staff;
----
[1, 1]
[10, 1]
[11, 2]
[12, 2]
[2, 3]
[3, 3]
[4, 1]
[5, 3]
[6, 3]
[7, 1]
[8, 2]
[9, 3]

SET 'execution.runtime-mode' = 'batch';
SELECT id, COUNT(*) OVER (ORDER BY rating RANGE BETWEEN 0.5 PRECEDING AND 0.5 FOLLOWING) AS alike FROM staff WHERE rating IS NOT NULL;
----
[1, 4]
[10, 2]
[11, 4]
[12, 3]
[2, 3]
[3, 4]
[4, 3]
[6, 4]
[7, 3]
[8, 2]

SET 'execution.runtime-mode' = 'batch';
SELECT id, COUNT(*) OVER (ORDER BY hired RANGE BETWEEN INTERVAL '400' DAY(3) PRECEDING AND CURRENT ROW) AS recent FROM staff;
----
[1, 1]
[10, 3]
[11, 2]
[12, 2]
[2, 1]
[3, 2]
[4, 1]
[5, 1]
[6, 2]
[7, 1]
[8, 2]
[9, 2]

SET 'execution.runtime-mode' = 'batch';
SELECT id, SUM(bonus) OVER (ORDER BY bonus RANGE BETWEEN 100.5 PRECEDING AND CURRENT ROW) AS near_bonus FROM staff WHERE bonus IS NOT NULL;
----
[1, 500.50]
[11, 999.99]
[12, 0.00]
[3, 195.35]
[4, 300.00]
[6, 85.10]
[8, 10.00]

-- Peers share their CUME_DIST. Next to PERCENT_RANK, Flink gives each its own.
SET 'execution.runtime-mode' = 'batch';
SELECT id, PERCENT_RANK() OVER w AS p, CUME_DIST() OVER w AS c FROM staff WINDOW w AS (PARTITION BY remote ORDER BY dept DESC);
----
[1, 0.75, 0.8]
[10, 0.0, 0.5]
[11, 0.0, 0.4]
[12, 0.0, 0.2]
[2, 0.5, 0.8]
[3, 0.5, 0.8]
[4, 0.5, 0.6]
[5, 1.0, 1.0]
[6, 0.0, 0.4]
[7, 0.25, 0.4]
[8, 1.0, 1.0]
[9, 1.0, 1.0]

SET 'execution.runtime-mode' = 'batch';
SELECT id, NTILE(20) OVER w AS tile, LEAD(name, 2, 'end') OVER w AS ahead, LAG(salary, 1, id) OVER w AS back FROM staff WINDOW w AS (ORDER BY id);
----
[1, 1, "Cyd", 1]
[10, 10, "Lou", 3501]
[11, 11, "end", null]
[12, 12, "end", 8000]
[2, 2, "Dev", 9100]
[3, 3, "Eli", 6200]
[4, 4, "Fay", 6205]
[5, 5, "Gus", 7400]
[6, 6, "Hal", 4100]
[7, 7, "ivy", 4100]
[8, 8, "Jo", 5300]
[9, 9, "Kit", 3000]

SET 'execution.runtime-mode' = 'batch';
SELECT id, LAG(id, -1) OVER (ORDER BY id) AS ahead FROM staff;
----
[1, 2]
[10, 11]
[11, 12]
[12, null]
[2, 3]
[3, 4]
[4, 5]
[5, 6]
[6, 7]
[7, 8]
[8, 9]
[9, 10]

SET 'execution.runtime-mode' = 'batch';
SELECT id, MAX(name) OVER () AS last_name, AVG(bonus) OVER (PARTITION BY remote) AS mean FROM staff;
----
[1, "ivy", 266.833333]
[10, "ivy", null]
[11, "ivy", 301.335000]
[12, "ivy", 266.833333]
[2, "ivy", 301.335000]
[3, "ivy", 301.335000]
[4, "ivy", 266.833333]
[5, "ivy", null]
[6, "ivy", 301.335000]
[7, "ivy", 266.833333]
[8, "ivy", 301.335000]
[9, "ivy", 266.833333]

-- Flink retracts a row here that it never emitted.
SELECT id FROM accounts ORDER BY balance DESC, id LIMIT 2 OFFSET 1;
----
[4]
[6]
