-- Names, grouping, joins and set operations at their edges. The results are recorded from Flink 2.2.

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

SELECT id, id FROM staff WHERE id < 3;
----
[1, 1]
[2, 2]

SELECT dept0 FROM (SELECT * FROM staff s JOIN depts d ON s.dept = d.dept) WHERE id = 1;
----
[10]

SELECT buyer.city, c.zip FROM carts c WHERE id < 3;
----
["Bern", "3001"]
["Cork", null]

SELECT address.* FROM carts WHERE id < 3;
----
["Bern", "3001"]
["Cork", null]

SELECT buyer.name, COUNT(*) AS n FROM carts GROUP BY buyer.name;
----
["ann", 2]
["ben", 2]
["cat", 1]
["dan", 1]
["eve", 1]
["fox", 1]
["gil", 1]
[null, 1]

SELECT 'all' AS k, COUNT(*) AS n FROM staff GROUP BY 'all';
----
["all", 12]

SELECT COUNT(*) AS n FROM staff GROUP BY ();
----
[12]

SELECT 1 AS x FROM staff HAVING COUNT(*) > 1;
----
[1]

SELECT 1 AS x FROM (SELECT COUNT(*) FROM staff);
----
[1]

SELECT salary / 1000 AS k, COUNT(*) AS n FROM staff s GROUP BY s.salary / 1000;
----
[2, 1]
[3, 2]
[4, 2]
[5, 1]
[6, 2]
[7, 1]
[8, 1]
[9, 1]
[null, 1]

SELECT * FROM (SELECT dept, remote FROM staff) GROUP BY dept, remote;
----
[10, false]
[10, true]
[20, false]
[20, null]
[20, true]
[30, false]
[40, false]
[99, null]
[null, false]
[null, true]

SELECT dept, remote, COUNT(*) AS n FROM staff GROUP BY (dept, remote);
----
[10, false, 1]
[10, true, 2]
[20, false, 1]
[20, null, 1]
[20, true, 2]
[30, false, 1]
[40, false, 1]
[99, null, 1]
[null, false, 1]
[null, true, 1]

SELECT dept, remote, boss, COUNT(*) AS n FROM staff WHERE id < 4 GROUP BY ROLLUP ((dept, remote), boss);
----
[10, false, null, 1]
[10, false, null, 1]
[10, true, 1, 2]
[10, true, null, 2]
[null, null, null, 3]

SELECT dept, COUNT(*) AS n FROM staff WHERE id < 5 GROUP BY GROUPING SETS ((dept), (dept), ());
----
[10, 3]
[10, 3]
[20, 1]
[20, 1]
[null, 4]

SELECT dept, remote, SUM(dept) AS n FROM staff WHERE id < 5 GROUP BY dept, CUBE (dept, remote);
----
[10, false, 10]
[10, false, 10]
[10, null, 30]
[10, null, 30]
[10, true, 20]
[10, true, 20]
[20, false, 20]
[20, false, 20]
[20, null, 20]
[20, null, 20]

SELECT COALESCE(dept, 0) AS d, COALESCE(dept, 0) IS NULL AS total, COUNT(*) AS n FROM staff GROUP BY ROLLUP (COALESCE(dept, 0));
----
[0, false, 2]
[10, false, 3]
[20, false, 4]
[30, false, 1]
[40, false, 1]
[99, false, 1]
[null, true, 12]

SELECT dept, COUNT(*) AS n FROM staff GROUP BY ROLLUP (dept) HAVING GROUPING(dept) = 1 OR dept = 10;
----
[10, 3]
[null, 12]

SELECT dept, GROUP_ID() AS g, COUNT(*) AS n FROM staff WHERE id < 5 GROUP BY GROUPING SETS ((dept), (dept));
----
[10, 0, 3]
[10, 1, 3]
[20, 0, 1]
[20, 1, 1]

SET 'execution.runtime-mode' = 'batch';
SELECT COUNT(*) AS n FROM staff WHERE id > 100 GROUP BY ROLLUP (dept);
----

SELECT DISTINCT COUNT(*) AS n FROM staff GROUP BY dept;
----
[1]
[2]
[3]
[4]

SELECT * FROM (SELECT id, dept FROM staff WHERE id > 7) RIGHT JOIN (SELECT title, dept FROM depts) USING (dept);
----
[10, null, "Core"]
[20, 11, "Sales"]
[30, null, "Legal"]
[40, 12, "Ops"]
[50, null, "Lab"]
[60, null, "Press"]
[70, null, "Audit"]
[80, null, "Travel"]
[90, null, "Print"]
[null, null, "Pool"]

SELECT * FROM (SELECT id, dept FROM staff WHERE id < 3) a JOIN (SELECT title, dept FROM depts) b USING (dept)
JOIN (SELECT city, dept FROM depts) c USING (dept);
----
[10, 1, "Core", "Oslo"]
[10, 2, "Core", "Oslo"]

SELECT d.* FROM staff s JOIN depts d USING (dept) WHERE id = 1;
----
[10, "Core", "Oslo", 20000]

SELECT * FROM (SELECT id FROM staff WHERE id < 3) NATURAL JOIN (SELECT title FROM depts WHERE dept = 10);
----
[1, "Core"]
[2, "Core"]

SELECT a.name, title FROM staff a LEFT JOIN (staff b JOIN depts d ON b.dept = d.dept) ON a.boss = b.id;
----
["Ada", null]
["Bo", "Core"]
["Cyd", "Core"]
["Dev", "Core"]
["Eli", "Sales"]
["Fay", "Sales"]
["Gus", "Core"]
["Hal", "Legal"]
["Jo", "Legal"]
["Kit", "Sales"]
["Lou", "Core"]
["ivy", null]

SELECT name, title FROM staff s, depts d WHERE (s.dept = d.dept AND salary > 7000) OR (s.dept = d.dept AND city = 'Lima');
----
["Ada", "Core"]
["Dev", "Sales"]
["Eli", "Sales"]
["Fay", "Sales"]
["Kit", "Sales"]

SELECT name, title FROM staff s LEFT JOIN depts d ON FALSE WHERE id < 3;
----
["Ada", null]
["Bo", null]

SELECT name, title FROM (SELECT * FROM staff WHERE id < 3) s FULL JOIN (SELECT * FROM depts WHERE dept = 10) d ON TRUE;
----
["Ada", "Core"]
["Bo", "Core"]

SELECT name, title FROM staff s JOIN depts d ON s.dept = d.dept OR (s.dept IS NULL AND d.dept IS NULL);
----
["Ada", "Core"]
["Bo", "Core"]
["Cyd", "Core"]
["Dev", "Sales"]
["Eli", "Sales"]
["Fay", "Sales"]
["Gus", "Legal"]
["Hal", "Pool"]
["Kit", "Sales"]
["Lou", "Ops"]
["ivy", "Pool"]

SELECT name, title FROM staff s JOIN depts d ON CAST(s.dept AS STRING) = d.dept;
----
error: implicit type conversion between VARCHAR(2147483647) and INTEGER is not supported on join's condition now

SELECT /*+ BROADCAST(d) */ name, title FROM staff s JOIN depts d ON s.dept = d.dept WHERE id < 3;
----
["Ada", "Core"]
["Bo", "Core"]

SELECT id, t FROM carts, UNNEST(tags) AS t WHERE id < 3;
----
[1, "gift"]
[1, "new"]

SELECT id, `EXPR$0` FROM carts, UNNEST(tags) WHERE id < 3;
----
[1, "gift"]
[1, "new"]

SELECT id, `KEY`, `VALUE` FROM carts, UNNEST(attrs) WHERE id < 3;
----
[1, "h", 4]
[1, "w", 3]

SELECT id, k, n FROM carts, UNNEST(attrs) WITH ORDINALITY AS t (k, v, n) WHERE id = 1;
----
[1, "h", 2]
[1, "w", 1]

SELECT id, i FROM carts, UNNEST(items) AS t (i) WHERE id = 1;
----
error: List of column aliases must have same degree as table; table has 3 columns ('sku', 'qty', 'price'), whereas alias list has 1 colum

SELECT id, sku FROM carts JOIN UNNEST(items) AS i ON i.qty > 1;
----
[1, "pen"]
[4, "pad"]
[5, "pen"]
[6, "ink"]

SELECT id, sku FROM carts LEFT JOIN UNNEST(items) AS i ON i.qty > 1;
----
[1, "pen"]
[10, null]
[2, null]
[3, null]
[4, "pad"]
[5, "pen"]
[6, "ink"]
[7, null]
[8, null]
[9, null]

SELECT id, tag FROM carts, LATERAL (SELECT * FROM UNNEST(tags) AS t (tag)) WHERE id < 3;
----
[1, "gift"]
[1, "new"]

SELECT dept, boss FROM (SELECT dept, COLLECT(boss) AS bosses FROM staff GROUP BY dept), UNNEST(bosses) AS b (boss);
----
[10, 1]
[10, 1]
[20, 1]
[20, 4]
[20, 4]
[20, 4]
[30, 1]
[40, 2]
[99, 7]
[null, 7]

SELECT * FROM UNNEST(ARRAY[1, 2], ARRAY['a', 'b']) AS t (n, s);
----
error: Cannot add expression of different type to set:

SELECT * FROM (VALUES 1, 2, 3) AS t;
----
[1]
[2]
[3]

SELECT t FROM (VALUES 1, 2, 3) AS t;
----
[1]
[2]
[3]

SELECT * FROM (VALUES ('a'), ('bcd')) AS t (s) WHERE s = 'a';
----
["a"]

SELECT s || '|' AS s FROM (SELECT 'a' AS s UNION SELECT 'bcd');
----
["a|"]
["bcd|"]

SELECT id FROM staff WHERE id < 3 UNION ALL SELECT name FROM staff WHERE id < 3;
----
error: Type mismatch in column 1 of UNION ALL

SELECT hired FROM staff WHERE id = 1 UNION ALL SELECT ts FROM readings WHERE id = 1;
----
error: Type mismatch in column 1 of UNION ALL

SELECT dept FROM staff EXCEPT ALL SELECT dept FROM depts INTERSECT ALL SELECT dept FROM staff;
----
[10]
[10]
[20]
[20]
[20]
[99]
[null]

(SELECT id FROM staff ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM staff ORDER BY id DESC LIMIT 1);
----
[12]
[1]
[2]

WITH a AS (SELECT 1 AS x), b AS (WITH a AS (SELECT x + 1 AS x FROM a) SELECT * FROM a) SELECT a.x, b.x AS y FROM a, b;
----
[1, 2]

SELECT COUNT(*) AS n FROM (SELECT * FROM staff LIMIT 5);
----
[5]

SELECT id FROM (SELECT * FROM staff ORDER BY salary) WHERE id < 3;
----
[1]
[2]

SELECT id FROM staff LIMIT 0;
----

SET 'execution.runtime-mode' = 'batch';
SELECT id AS salary FROM staff ORDER BY -salary LIMIT 3;
----
[10]
[11]
[12]

SET 'execution.runtime-mode' = 'batch';
SELECT id AS salary FROM staff s ORDER BY s.salary DESC, 1 LIMIT 3;
----
[11]
[1]
[4]

SET 'execution.runtime-mode' = 'batch';
SELECT dept, SUM(salary) AS total FROM staff GROUP BY dept ORDER BY total + COUNT(*) DESC LIMIT 2;
----
[10, 21505]
[20, 23600]

SET 'execution.runtime-mode' = 'batch';
SELECT DISTINCT dept + 1 AS d FROM staff ORDER BY dept + 1 DESC LIMIT 2;
----
[100]
[41]

SET 'execution.runtime-mode' = 'batch';
SELECT name FROM staff ORDER BY ROW_NUMBER() OVER (ORDER BY hired) LIMIT 2;
----
["Ada"]
["Dev"]

SET 'execution.runtime-mode' = 'batch';
SELECT id FROM staff UNION SELECT dept FROM depts ORDER BY 1 DESC LIMIT 2;
----
[80]
[90]

SELECT id FROM staff ORDER BY id LIMIT 2 OFFSET 3;
----
[4]
[5]

TABLE depts;
----
[10, "Core", "Oslo", 20000]
[20, "Sales", "Lima", 7000]
[30, "Legal", "Oslo", 5000]
[40, "Ops", null, null]
[50, "Lab", "Pune", 9000]
[60, "Press", "Lima", 1000]
[70, "Audit", "Graz", 2500]
[80, "Travel", null, 400]
[90, "Print", "Oslo", 150]
[null, "Pool", "Pune", 3200]
