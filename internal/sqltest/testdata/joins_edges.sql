-- Joins at their edges: NULL, no keys, changing inputs, and bounds of time.

CREATE TABLE staff (
  id INT, name STRING, dept INT, salary INT, bonus DECIMAL(8, 2), boss INT, hired DATE, remote BOOLEAN, rating DOUBLE
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_staff.json', 'format' = 'json');

CREATE TABLE depts (
  dept INT, title STRING, city STRING, budget INT
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_depts.json', 'format' = 'json');

CREATE TABLE readings (
  id INT, sensor STRING, ts TIMESTAMP(3), v INT,
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_readings.json', 'format' = 'json');

CREATE TABLE alarms (
  alarm STRING, sensor STRING, ts TIMESTAMP(3), severity INT,
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_alarms.json', 'format' = 'json');

CREATE TABLE trades (
  id INT, ccy STRING, amount DECIMAL(8, 2), ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_trades.json', 'format' = 'json');

CREATE TABLE rates (
  ccy STRING, rate DECIMAL(8, 4), ts TIMESTAMP(3),
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND,
  PRIMARY KEY (ccy) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_rates.json', 'format' = 'json');

CREATE VIEW rw AS SELECT * FROM TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '30' SECOND);

CREATE VIEW aw AS SELECT * FROM TUMBLE(TABLE alarms, DESCRIPTOR(ts), INTERVAL '30' SECOND);

CREATE TABLE accounts (
  id INT, owner STRING, branch STRING, balance INT,
  PRIMARY KEY (id) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_accounts.json', 'format' = 'debezium-json');

CREATE TABLE branches (
  code STRING, region STRING,
  PRIMARY KEY (code) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_branches.json', 'format' = 'debezium-json');

SELECT s.id, d.dept FROM staff s FULL JOIN depts d ON s.salary < d.budget - 9000;
----
[1, 10]
[10, null]
[11, 10]
[12, 10]
[2, 10]
[3, 10]
[4, 10]
[5, 10]
[6, 10]
[7, 10]
[8, 10]
[9, 10]
[null, 20]
[null, 30]
[null, 40]
[null, 50]
[null, 60]
[null, 70]
[null, 80]
[null, 90]
[null, null]

SELECT COUNT(*) AS n FROM staff s LEFT JOIN (SELECT * FROM depts WHERE budget < 0) d ON TRUE;
----
[12]

SELECT s.dept, d.dept AS other FROM staff s FULL JOIN depts d ON s.dept IS NOT DISTINCT FROM d.dept AND s.id > 6;
----
[10, null]
[10, null]
[10, null]
[20, 20]
[20, null]
[20, null]
[20, null]
[30, 30]
[40, 40]
[99, null]
[null, 10]
[null, 50]
[null, 60]
[null, 70]
[null, 80]
[null, 90]
[null, null]
[null, null]

SELECT name FROM staff s WHERE boss NOT IN (SELECT id FROM staff t WHERE t.dept = s.dept);
----
["Dev"]
["Gus"]
["Hal"]
["Jo"]
["Lou"]
["ivy"]

SELECT name FROM staff WHERE (dept, boss) NOT IN (SELECT dept, id FROM staff WHERE id < 5);
----
["Dev"]
["Gus"]
["Hal"]
["Jo"]
["Lou"]

SELECT id FROM accounts WHERE branch NOT IN (SELECT code FROM branches);
----
[9]

SELECT code FROM branches WHERE code NOT IN (SELECT branch FROM accounts WHERE balance > 100);
----

SELECT a.id FROM accounts a WHERE EXISTS (SELECT 1 FROM accounts b WHERE b.branch = a.branch AND b.balance > a.balance);
----
[1]
[2]

SELECT a.id, b.id AS richer FROM accounts a LEFT JOIN accounts b ON a.branch = b.branch AND a.balance < b.balance;
----
[1, 8]
[2, 3]
[3, null]
[4, null]
[6, null]
[7, null]
[8, null]
[9, null]

SELECT a.id, b.id AS other FROM (SELECT id, ARRAY[dept, boss] AS k FROM staff) a JOIN (SELECT id, ARRAY[dept, boss] AS k FROM staff) b ON a.k = b.k AND a.id < b.id WHERE a.k[1] IS NOT NULL AND a.k[2] IS NOT NULL;
----
[2, 3]
[5, 11]
[5, 6]
[6, 11]

SELECT s.id, d.info FROM staff s LEFT JOIN (SELECT dept, CAST(ROW(title, budget) AS ROW<t STRING, b INT>) AS info FROM depts) d ON s.dept = d.dept WHERE s.id > 6;
----
[10, null]
[11, {"b": 7000, "t": "Sales"}]
[12, {"b": null, "t": "Ops"}]
[7, {"b": 5000, "t": "Legal"}]
[8, null]
[9, null]

SELECT id, alarm FROM readings r JOIN alarms a ON r.sensor = a.sensor AND r.ts = a.ts;
----
[3, "x1"]

SELECT id, alarm FROM readings r FULL JOIN alarms a ON r.sensor = a.sensor AND a.ts BETWEEN r.ts + INTERVAL '5' SECOND AND r.ts + INTERVAL '20' SECOND;
----
[1, "x1"]
[1, "x3"]
[10, null]
[11, null]
[12, null]
[13, null]
[14, "x9"]
[15, null]
[2, "x2"]
[3, "x3"]
[4, null]
[5, null]
[6, null]
[7, null]
[8, "x6"]
[9, null]
[null, "x10"]
[null, "x4"]
[null, "x5"]
[null, "x7"]
[null, "x8"]

SELECT id, alarm FROM readings r LEFT JOIN alarms a ON r.sensor = a.sensor AND a.ts BETWEEN r.ts + INTERVAL '5' SECOND AND r.ts;
----
[1, null]
[10, null]
[11, null]
[12, null]
[13, null]
[14, null]
[15, null]
[2, null]
[3, null]
[4, null]
[5, null]
[6, null]
[7, null]
[8, null]
[9, null]

SELECT id, alarm FROM readings r JOIN alarms a ON a.ts BETWEEN r.ts AND r.ts + INTERVAL '2' SECOND;
----
[11, "x6"]
[3, "x1"]
[6, "x4"]

SELECT id FROM readings r WHERE NOT EXISTS (SELECT 1 FROM alarms a WHERE r.sensor = a.sensor AND a.ts BETWEEN r.ts AND r.ts + INTERVAL '10' SECOND);
----
[10]
[12]
[13]
[15]
[4]
[5]
[6]
[7]
[9]

SELECT id, alarm FROM rw r RIGHT JOIN aw a ON r.window_start = a.window_start AND r.window_end = a.window_end AND r.v > a.severity * 10;
----
[10, "x6"]
[14, "x9"]
[3, "x1"]
[6, "x4"]
[6, "x5"]
[8, "x4"]
[8, "x5"]
[null, "x10"]
[null, "x2"]
[null, "x3"]
[null, "x7"]
[null, "x8"]

SELECT id FROM rw r WHERE r.sensor NOT IN (SELECT sensor FROM aw a WHERE r.window_start = a.window_start AND r.window_end = a.window_end);
----
[12]
[13]
[15]
[9]

SELECT r.window_start, COUNT(*) AS n FROM rw r LEFT JOIN aw a ON r.sensor = a.sensor AND r.window_start = a.window_start AND r.window_end = a.window_end GROUP BY r.window_start, r.window_end;
----
["2024-05-01 10:00:00", 7]
["2024-05-01 10:00:30", 4]
["2024-05-01 10:01:00", 3]
["2024-05-01 10:01:30", 2]
["2024-05-01 10:02:30", 1]
["2024-05-01 10:03:00", 1]

SELECT id, rate FROM trades t JOIN rates FOR SYSTEM_TIME AS OF t.ts AS r ON t.ccy = r.ccy WHERE rate > 1.07;
----
[2, 1.2500]
[3, 1.0800]
[5, 1.0800]
[6, 1.1000]
[8, 1.3000]

SELECT t.id, r.rate, q.rate AS again FROM trades t LEFT JOIN rates FOR SYSTEM_TIME AS OF t.ts AS r ON t.ccy = r.ccy LEFT JOIN rates FOR SYSTEM_TIME AS OF t.ts AS q ON t.ccy = q.ccy AND q.rate < 1.2;
----
[1, null, null]
[10, 0.0066, 0.0066]
[11, 1.0500, 1.0500]
[2, 1.2500, null]
[3, 1.0800, 1.0800]
[4, 0.0064, 0.0064]
[5, 1.0800, 1.0800]
[6, 1.1000, 1.1000]
[7, null, null]
[8, 1.3000, null]
[9, null, null]

SELECT TUMBLE_START(t.ts, INTERVAL '1' MINUTE) AS opened, SUM(amount * rate) AS usd FROM trades t JOIN rates FOR SYSTEM_TIME AS OF t.ts AS r ON t.ccy = r.ccy GROUP BY TUMBLE(t.ts, INTERVAL '1' MINUTE);
----
["2024-05-01 10:00:00", 53.700000]
["2024-05-01 10:01:00", 40.650000]
["2024-05-01 10:03:00", 105.000000]
