-- Correlated and quantified subqueries. The results are recorded from Flink 2.2.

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

SELECT name FROM staff WHERE salary > ALL (SELECT budget FROM depts WHERE city = 'Oslo');
----

SELECT name FROM staff WHERE salary < SOME (SELECT budget FROM depts);
----
["Ada"]
["Bo"]
["Cyd"]
["Dev"]
["Eli"]
["Fay"]
["Gus"]
["Hal"]
["Kit"]
["Lou"]
["ivy"]

SELECT name FROM staff WHERE dept = ANY (SELECT dept FROM depts WHERE city = 'Oslo');
----
["Ada"]
["Bo"]
["Cyd"]
["Gus"]

SELECT name FROM staff WHERE dept <> ALL (SELECT dept FROM depts WHERE city = 'Oslo');
----
["Dev"]
["Eli"]
["Fay"]
["Jo"]
["Kit"]
["Lou"]

SELECT name FROM staff WHERE (dept, boss) NOT IN (SELECT dept, id FROM staff WHERE id < 5);
----
["Dev"]
["Gus"]
["Hal"]
["Jo"]
["Lou"]

SELECT name FROM staff s WHERE boss NOT IN (SELECT boss FROM staff t WHERE t.dept = s.dept AND t.id <> s.id);
----
["Dev"]
["Gus"]
["Hal"]
["Jo"]
["Lou"]
["ivy"]

SELECT name, dept NOT IN (SELECT dept FROM depts WHERE dept IS NOT NULL) AS stray FROM staff;
----
["Ada", false]
["Bo", false]
["Cyd", false]
["Dev", false]
["Eli", false]
["Fay", false]
["Gus", false]
["Hal", null]
["Jo", true]
["Kit", false]
["Lou", false]
["ivy", null]

SELECT title, EXISTS (SELECT 1 FROM staff s WHERE s.dept = d.dept) AS manned FROM depts d;
----
["Audit", false]
["Core", true]
["Lab", false]
["Legal", true]
["Ops", true]
["Pool", false]
["Press", false]
["Print", false]
["Sales", true]
["Travel", false]

SELECT title FROM depts d WHERE budget > 5000 OR NOT EXISTS (SELECT 1 FROM staff s WHERE s.dept = d.dept);
----
["Audit"]
["Core"]
["Lab"]
["Pool"]
["Press"]
["Print"]
["Sales"]
["Travel"]

SELECT name, CASE WHEN id IN (SELECT boss FROM staff WHERE boss IS NOT NULL) THEN 'boss' ELSE 'not' END AS role FROM staff;
----
["Ada", "boss"]
["Bo", "boss"]
["Cyd", "not"]
["Dev", "boss"]
["Eli", "not"]
["Fay", "not"]
["Gus", "boss"]
["Hal", "not"]
["Jo", "not"]
["Kit", "not"]
["Lou", "not"]
["ivy", "not"]

SELECT name, (SELECT COUNT(*) FROM staff t WHERE t.salary > s.salary) AS above FROM staff s WHERE salary IS NOT NULL;
----
["Ada", 0]
["Bo", 4]
["Cyd", 3]
["Dev", 2]
["Eli", 6]
["Fay", 6]
["Gus", 5]
["Hal", 9]
["Kit", 1]
["Lou", 10]
["ivy", 8]

SELECT title FROM depts d WHERE (SELECT COUNT(*) FROM staff s WHERE s.dept = d.dept) = 0;
----
["Audit"]
["Lab"]
["Pool"]
["Press"]
["Print"]
["Travel"]

SELECT title, (SELECT COUNT(*) + 1 FROM staff s WHERE s.dept = d.dept) AS n FROM depts d;
----
["Audit", 1]
["Core", 4]
["Lab", 1]
["Legal", 2]
["Ops", 2]
["Pool", 1]
["Press", 1]
["Print", 1]
["Sales", 5]
["Travel", 1]

SELECT title FROM depts d WHERE EXISTS (SELECT 1 FROM staff s WHERE s.dept = d.dept AND s.id IN (SELECT boss FROM staff));
----
["Core"]
["Legal"]
["Sales"]

SELECT title FROM depts d WHERE EXISTS (SELECT 1 FROM staff s WHERE s.dept = d.dept
  AND EXISTS (SELECT 1 FROM staff t WHERE t.boss = s.id AND t.salary < d.budget));
----
["Core"]
["Legal"]
["Sales"]

SELECT name FROM staff WHERE EXISTS (SELECT 1 FROM depts WHERE budget > 5000) AND id < 3;
----
["Ada"]
["Bo"]

SELECT name FROM staff WHERE NOT EXISTS (SELECT 1 FROM depts WHERE budget > 99999) AND id < 3;
----
["Ada"]
["Bo"]

SELECT name FROM staff WHERE salary = (SELECT salary FROM staff ORDER BY salary DESC LIMIT 1);
----
["Ada"]

SELECT name FROM staff WHERE id IN (SELECT id FROM staff ORDER BY hired DESC LIMIT 2);
----
["Hal"]
["Jo"]

SELECT name FROM staff WHERE dept IN (SELECT dept FROM depts WHERE city = 'Oslo' UNION SELECT 40);
----
["Ada"]
["Bo"]
["Cyd"]
["Gus"]
["Lou"]

SELECT name, (SELECT title FROM depts) AS t FROM staff;
----
error: SingleValueAggFunction received more than one element.

SELECT name, (SELECT title FROM depts WHERE budget > 99999) AS t FROM staff WHERE id < 3;
----
["Ada", null]
["Bo", null]

SELECT dept, SUM(salary) - (SELECT MIN(salary) FROM staff) AS rest FROM staff GROUP BY dept;
----
[10, 18705]
[20, 20800]
[30, 2500]
[40, 0]
[99, null]
[null, 3701]

SELECT dept FROM staff GROUP BY dept HAVING MAX(id) IN (SELECT boss + 2 FROM staff);
----
[10]
[null]

SELECT SUM(salary - (SELECT MIN(salary) FROM staff)) AS total FROM staff;
----
[28906]

SELECT title, name FROM depts d LEFT JOIN LATERAL (SELECT name FROM staff s WHERE s.dept = d.dept AND rating > 4) ON TRUE;
----
["Audit", null]
["Core", "Ada"]
["Lab", null]
["Legal", null]
["Ops", null]
["Pool", null]
["Press", null]
["Print", null]
["Sales", "Kit"]
["Travel", null]

SELECT title, boss, n FROM depts d, LATERAL (SELECT boss, COUNT(*) AS n FROM staff s WHERE s.dept = d.dept GROUP BY boss);
----
["Core", 1, 2]
["Core", null, 1]
["Legal", 1, 1]
["Ops", 2, 1]
["Sales", 1, 1]
["Sales", 4, 3]

SELECT name, title FROM staff s JOIN depts d ON s.dept = d.dept AND s.salary > (SELECT AVG(salary) FROM staff);
----
["Ada", "Core"]
["Bo", "Core"]
["Cyd", "Core"]
["Dev", "Sales"]
["Kit", "Sales"]

SELECT name, title FROM staff s LEFT JOIN depts d ON s.dept = d.dept AND d.budget > (SELECT AVG(budget) FROM depts);
----
["Ada", "Core"]
["Bo", "Core"]
["Cyd", "Core"]
["Dev", "Sales"]
["Eli", "Sales"]
["Fay", "Sales"]
["Gus", null]
["Hal", null]
["Jo", null]
["Kit", "Sales"]
["Lou", null]
["ivy", null]

SELECT name FROM staff s WHERE salary > (SELECT AVG(salary) FROM staff t WHERE t.dept = s.dept AND t.remote = s.remote);
----
["Cyd"]
["Kit"]

SELECT name FROM staff s WHERE s.salary + 1000 IN (SELECT budget FROM depts d WHERE d.dept <> s.dept);
----
["Kit"]

SELECT name FROM staff WHERE NOT (dept IN (SELECT dept FROM depts WHERE city = 'Oslo'));
----
["Dev"]
["Eli"]
["Fay"]
["Jo"]
["Kit"]
["Lou"]

SELECT name FROM staff WHERE (dept IN (SELECT dept FROM depts WHERE city = 'Oslo')) IS NOT TRUE;
----
["Dev"]
["Eli"]
["Fay"]
["Hal"]
["Jo"]
["Kit"]
["Lou"]
["ivy"]

SELECT name FROM staff WHERE dept IN (VALUES (10), (30));
----
["Ada"]
["Bo"]
["Cyd"]
["Gus"]

WITH big AS (SELECT dept FROM depts WHERE budget > 3000)
SELECT name FROM staff WHERE dept IN (SELECT dept FROM big) AND boss NOT IN (SELECT dept FROM big WHERE dept IS NOT NULL);
----
["Bo"]
["Cyd"]
["Dev"]
["Eli"]
["Fay"]
["Gus"]
["Kit"]
