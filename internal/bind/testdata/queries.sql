CREATE TABLE staff (id INT NOT NULL, name STRING, dept INT, home ROW<city STRING, geo ROW<lat DOUBLE, zip INT>>, tags ARRAY<STRING>) WITH ('connector' = 't');
CREATE TABLE depts (dept INT, title STRING, site ROW<city STRING>, other ROW<zip INT, title INT>, spare ROW<zip INT>) WITH ('connector' = 't');
CREATE TABLE events (k INT, ts TIMESTAMP_LTZ(3), WATERMARK FOR ts AS ts) WITH ('connector' = 't');

SELECT id, id, id + 1, city, home.lat, s.zip, s.home.geo.* FROM staff s;
----
ROW<`id` INT NOT NULL, `id0` INT NOT NULL, `EXPR$2` INT NOT NULL, `city` STRING, `lat` DOUBLE, `zip` INT, `lat0` DOUBLE, `zip0` INT>

SELECT s.id, d.dept, s.dept FROM staff s RIGHT JOIN depts d ON s.dept = d.dept;
----
ROW<`id` INT, `dept` INT, `dept0` INT>

SELECT * FROM (SELECT id, dept FROM staff) JOIN (SELECT title, dept FROM depts) USING (dept);
----
ROW<`dept` INT, `id` INT NOT NULL, `title` STRING>

SELECT t, ORDINALITY FROM staff, UNNEST(tags) WITH ORDINALITY AS u (t, ORDINALITY);
----
ROW<`t` STRING, `ORDINALITY` INT NOT NULL>

SELECT id, COUNT(*), MAX(id), GROUPING(id) FROM staff GROUP BY ROLLUP (id);
----
ROW<`id` INT, `EXPR$1` BIGINT NOT NULL, `EXPR$2` INT, `EXPR$3` BIGINT NOT NULL>

SELECT window_start, window_time FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' HOUR);
----
ROW<`window_start` TIMESTAMP(3) NOT NULL, `window_time` TIMESTAMP_LTZ(3) NOT NULL>

VALUES (1, 'a'), (2.5, NULL);
----
ROW<`EXPR$0` DECIMAL(11, 1) NOT NULL, `EXPR$1` CHAR(1)>

-- A column wins over a nested field.
SELECT title FROM depts;
----
ROW<`title` STRING>

SELECT id FROM (SELECT id, dept AS id FROM staff);
----
error: q:1:8: the name "id" is ambiguous; put its table or row before it

SELECT zip FROM depts;
----
error: q:1:8: the name "zip" is ambiguous; put its table or row before it

SELECT city FROM staff, depts;
----
error: q:1:8: the name "city" is ambiguous; put its table or row before it

SELECT nmae FROM staff;
----
error: q:1:8: no column "nmae"; did you mean "name"?

SELECT NAME FROM staff;
----
error: q:1:8: no column "NAME"; did you mean "name"?

SELECT s.nmae FROM staff s;
----
error: q:1:10: no column "nmae" in s; did you mean "name"?

SELECT home.ctiy FROM staff;
----
error: q:1:13: home has no field "ctiy"; did you mean "city"?

SELECT name.x FROM staff;
----
error: q:1:13: name is STRING, not a ROW, so it has no field "x"

SELECT staff.id FROM staff s;
----
error: q:1:8: no table or column "staff"

SELECT * FROM staf;
----
error: q:1:15: no table or view "staf"; did you mean "staff"?

SELECT * FROM staff, staff;
----
error: q:1:22: "staff" stands twice in FROM; give one an alias

SELECT *;
----
error: q:1:8: * needs a FROM

SELECT CUONT(id) FROM staff;
----
error: q:1:8: no function CUONT; did you mean "COT"?

SELECT id FROM staff WHERE name;
----
error: q:1:28: WHERE needs a condition, not STRING

SELECT dept, name FROM staff GROUP BY dept;
----
error: q:1:14: the column "name" is not grouped; add it to GROUP BY, or put it in an aggregate such as MAX(name)

SELECT dept, (SELECT MAX(title) FROM depts d WHERE d.dept = s.id) FROM staff s GROUP BY dept;
----
error: q:1:14: the column "id" is not grouped; add it to GROUP BY, or put it in an aggregate such as MAX(id)

SELECT dept FROM staff WHERE SUM(id) > 1;
----
error: q:1:30: the aggregate function SUM is not allowed in WHERE

SELECT SUM(MAX(id)) FROM staff;
----
error: q:1:12: the aggregate function MAX is not allowed in another aggregate function

SELECT SUM(name) FROM staff;
----
error: q:1:8: SUM cannot take (STRING); it is called as SUM(number)

SELECT GROUPING(id) FROM staff GROUP BY dept;
----
error: q:1:17: the arguments of GROUPING must be in GROUP BY

SELECT 1 FROM staff GROUP BY CUBE (id, id, id, id, id, id, id, id, id, id, id, id, id);
----
error: q:1:30: GROUP BY has more than 4096 grouping sets

SELECT ROW_NUMBER() FROM staff;
----
error: q:1:8: ROW_NUMBER needs OVER (...)

SELECT id FROM staff WHERE RANK() OVER (ORDER BY id) = 1;
----
error: q:1:28: a window function is not allowed in WHERE

SELECT SUM(id) OVER v FROM staff WINDOW w AS (ORDER BY id);
----
error: q:1:21: no window "v"

SELECT SUM(id) OVER w FROM staff WINDOW w AS (w);
----
error: q:1:47: no window "w"

SELECT SUM(id) OVER (ORDER BY name RANGE 1 PRECEDING) FROM staff;
----
error: q:1:42: RANGE over STRING needs an interval of days or less, such as INTERVAL '10' SECOND, not INT

SELECT id FROM staff QUALIFY id = 1;
----
error: q:1:33: QUALIFY needs a window function; use WHERE or HAVING

SELECT id FROM staff ORDER BY 2;
----
error: q:1:31: ORDER BY 2 is out of range: the last column is number 1

SELECT DISTINCT id FROM staff ORDER BY name;
----
error: q:1:40: with SELECT DISTINCT, ORDER BY can use only what is selected

SELECT id FROM staff UNION SELECT name FROM staff;
----
error: q:1:22: the sides of UNION differ: in column 1, INT and STRING have no common type; CAST one of them

SELECT id FROM staff EXCEPT SELECT id, name FROM staff;
----
error: q:1:22: the sides of EXCEPT have 1 and 2 columns

SELECT (SELECT id, name FROM staff);
----
error: q:1:8: a subquery that stands for a value must have one column, not 2

SELECT 1 FROM staff WHERE id IN (SELECT id, name FROM staff);
----
error: q:1:30: the subquery must have a column for each value before it: 1, not 2

SELECT * FROM staff JOIN depts USING (title);
----
error: q:1:39: no column "title" in the left side

SELECT * FROM staff s RIGHT JOIN LATERAL (SELECT s.id) ON TRUE;
----
error: q:1:23: a RIGHT JOIN cannot refer to its left side from its right

SELECT * FROM staff, UNNEST(name);
----
error: q:1:29: UNNEST needs an ARRAY, MAP or MULTISET, not STRING

SELECT * FROM staff AS s (a, b);
----
error: q:1:27: 2 names are given for 5 columns (id, name, dept, home, tags)

SELECT * FROM TUMBLE(TABLE events, DESCRIPTOR(k), INTERVAL '1' HOUR);
----
error: q:1:36: TUMBLE needs a TIMESTAMP or TIMESTAMP_LTZ, not INT

SELECT * FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MONTH);
----
error: q:1:52: the SIZE of TUMBLE needs an interval of days or less, such as INTERVAL '10' SECOND, not INTERVAL YEAR TO MONTH

SELECT * FROM TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '0' HOUR);
----
error: q:1:52: the SIZE of TUMBLE must be more than zero

SELECT * FROM HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '1' HOUR);
----
error: q:1:15: the argument SIZE is missing: HOP takes DATA, TIMECOL, SLIDE, SIZE, OFFSET

SELECT * FROM CUMULATE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' HOUR, INTERVAL '3' HOUR);
----
error: q:1:73: the SIZE of CUMULATE must be a multiple of its STEP

SELECT TUMBLE_END(ts, INTERVAL '2' HOUR) FROM events GROUP BY TUMBLE(ts, INTERVAL '1' HOUR);
----
error: q:1:8: TUMBLE_END needs GROUP BY TUMBLE with the same arguments
