-- Aggregate functions at the edges of their types.

CREATE TABLE staff (
  id INT, name STRING, dept INT, salary INT, bonus DECIMAL(8, 2), boss INT, hired DATE, remote BOOLEAN, rating DOUBLE
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_staff.json', 'format' = 'json');

CREATE TABLE accounts (
  id INT, owner STRING, branch STRING, balance INT,
  PRIMARY KEY (id) NOT ENFORCED
) WITH ('connector' = 'filesystem', 'path' = 'data/rel_accounts.json', 'format' = 'debezium-json');

SELECT dept, VAR_POP(bonus) AS vp, VAR_SAMP(bonus) AS vs, STDDEV_POP(bonus) AS sp, STDDEV_SAMP(bonus) AS ss FROM staff GROUP BY dept;
----
[10, 36147.515625, 72295.031250, 190.125000, 268.877354]
[20, 155109.724689, 232664.587034, 393.839720, 482.353177]
[30, null, null, null, null]
[40, 0.000000, null, 0.000000, null]
[99, null, null, null, null]
[null, 0.000000, null, 0.000000, null]

SELECT dept, VAR_POP(CAST(bonus AS DECIMAL(30, 10))) AS vp, STDDEV_SAMP(CAST(bonus AS DECIMAL(30, 10))) AS ss, AVG(CAST(bonus AS DECIMAL(30, 10))) AS mean FROM staff GROUP BY dept;
----
[10, 36147.5156250000, 268.8773535462, 310.3750000000]
[20, 155109.7246890000, 482.3531766600, 458.3633333333]
[30, null, null, null]
[40, 0E-10, null, 0E-10]
[99, null, null, null]
[null, 0E-10, null, 10.0000000000]

SELECT dept, VAR_POP(salary) AS vp, VAR_SAMP(salary) AS vs, STDDEV_POP(salary) AS sp, STDDEV_SAMP(CAST(salary AS BIGINT)) AS ss FROM staff GROUP BY dept;
----
[10, 1865672, 2798508, 1365, 1672]
[20, 3285000, 4380000, 1812, 2092]
[30, 0, null, 0, null]
[40, 0, null, 0, null]
[99, null, null, null, null]
[null, 62750, 125501, 250, 354]

SELECT dept, SUM(CAST(rating / 7 AS FLOAT)) AS total, AVG(CAST(rating / 7 AS FLOAT)) AS mean, VAR_POP(CAST(rating AS FLOAT)) AS vp, STDDEV(CAST(rating AS FLOAT)) AS sd FROM staff GROUP BY dept;
----
[10, 1.6785715, 0.5595238, 0.2638893, 0.6291534]
[20, 1.5, 0.5, 0.5416667, 0.9013878]
[30, 0.42857143, 0.42857143, 0.0, null]
[40, 0.2857143, 0.2857143, 0.0, null]
[99, 0.71428573, 0.71428573, 0.0, null]
[null, 0.21428572, 0.21428572, 0.0, null]

SELECT dept, `$SUM0`(salary) AS b FROM staff GROUP BY dept;
----
[10, 21505]
[20, 23600]
[30, 5300]
[40, 2800]
[99, 0]
[null, 6501]

SELECT dept, COLLECT(CAST(boss AS STRING)) AS bosses FROM staff GROUP BY dept;
----
[10, {"1": 2}]
[20, {"1": 1, "4": 3}]
[30, {"1": 1}]
[40, {"2": 1}]
[99, {"7": 1}]
[null, {"7": 1}]

SELECT dept, JSON_OBJECTAGG(KEY name VALUE bonus) AS everyone, JSON_OBJECTAGG(name VALUE remote ABSENT ON NULL) AS given FROM staff GROUP BY dept;
----
[10, "{\"Ada\":500.50,\"Bo\":null,\"Cyd\":120.25}", "{\"Ada\":false,\"Bo\":true,\"Cyd\":true}"]
[20, "{\"Dev\":300.00,\"Eli\":null,\"Fay\":75.10,\"Kit\":999.99}", "{\"Dev\":false,\"Fay\":true,\"Kit\":true}"]
[30, "{\"Gus\":null}", "{\"Gus\":false}"]
[40, "{\"Lou\":0.00}", "{\"Lou\":false}"]
[99, "{\"Jo\":null}", "{}"]
[null, "{\"Hal\":10.00,\"ivy\":null}", "{\"Hal\":true,\"ivy\":false}"]

SELECT id, JSON_ARRAYAGG(bonus) AS absent, JSON_ARRAYAGG(remote NULL ON NULL) AS kept, JSON_ARRAYAGG(JSON_OBJECT('n' VALUE name || '<"&>')) AS nested FROM staff GROUP BY id;
----
[1, "[500.50]", "[false]", "[{\"n\":\"Ada<\\\"&>\"}]"]
[10, "[]", "[null]", "[{\"n\":\"Jo<\\\"&>\"}]"]
[11, "[999.99]", "[true]", "[{\"n\":\"Kit<\\\"&>\"}]"]
[12, "[0.00]", "[false]", "[{\"n\":\"Lou<\\\"&>\"}]"]
[2, "[]", "[true]", "[{\"n\":\"Bo<\\\"&>\"}]"]
[3, "[120.25]", "[true]", "[{\"n\":\"Cyd<\\\"&>\"}]"]
[4, "[300.00]", "[false]", "[{\"n\":\"Dev<\\\"&>\"}]"]
[5, "[]", "[null]", "[{\"n\":\"Eli<\\\"&>\"}]"]
[6, "[75.10]", "[true]", "[{\"n\":\"Fay<\\\"&>\"}]"]
[7, "[]", "[false]", "[{\"n\":\"Gus<\\\"&>\"}]"]
[8, "[10.00]", "[true]", "[{\"n\":\"Hal<\\\"&>\"}]"]
[9, "[]", "[false]", "[{\"n\":\"ivy<\\\"&>\"}]"]

SELECT JSON_OBJECTAGG(KEY name || '<"&>/é' VALUE rating) AS o FROM staff WHERE id < 3;
----
["{\"Ada<\\\"&>/é\":4.5,\"Bo<\\\"&>/é\":3.25}"]

SELECT JSON_OBJECTAGG(KEY CAST(dept AS STRING) VALUE id) AS o FROM staff WHERE dept = 10;
----
error: org.apache.flink.table.api.TableException: Key '10' is already present. Duplicate keys are not allowed in JSON_OBJECTAGG. Please ensure that keys are unique.

SELECT dept, MIN(remote) AS lo, MAX(remote) AS hi, MAX(CAST(bonus AS DECIMAL(30, 4))) AS wide, MIN(CAST(hired AS TIMESTAMP(3))) AS t FROM staff GROUP BY dept;
----
[10, false, true, 500.5000, "2015-03-01 00:00:00"]
[20, false, true, 999.9900, "2016-11-30 00:00:00"]
[30, false, false, null, "2020-02-29 00:00:00"]
[40, false, false, 0.0000, "2023-03-03 00:00:00"]
[99, null, null, null, "2024-01-02 00:00:00"]
[null, false, true, 10.0000, "2022-06-18 00:00:00"]

SELECT dept, MAX(ARRAY[id]) AS hi FROM staff GROUP BY dept;
----
error: org.apache.flink.table.api.TableException: Max aggregate function does not support type: ''ARRAY''.

SELECT SUM(CAST(id AS STRING)) AS s, AVG(CAST(id AS STRING)) AS a FROM staff;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'SUM' to arguments of type 'SUM(<VARCHAR(2147483647)>)'. Supported form(s): 'SUM(<NUMERIC>)'

SELECT SUM(INTERVAL '1' DAY) AS s FROM staff;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'SUM' to arguments of type 'SUM(<INTERVAL DAY>)'. Supported form(s): 'SUM(<NUMERIC>)'

SELECT LISTAGG(1) AS s FROM staff;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Cannot apply 'LISTAGG' to arguments of type 'LISTAGG(<INTEGER>)'. Supported form(s): 'LISTAGG(<CHARACTER>)'

SELECT dept, PERCENTILE(salary, 0.3, id - 3) AS weighted, PERCENTILE(bonus, 0.9) AS p, PERCENTILE(DISTINCT salary, 0.5) AS d FROM staff GROUP BY dept;
----
[10, null, 462.47499999999997, 6205.0]
[20, 4100.0, 859.992, 7400.0]
[30, 5300.0, null, 5300.0]
[40, 2800.0, 0.0, 2800.0]
[99, null, null, null]
[null, 3000.0, 10.0, 3250.5]

SELECT PERCENTILE(salary, 1.5) AS p FROM staff;
----
error: org.apache.flink.table.api.ValidationException: Invalid input arguments.

SET 'execution.runtime-mode' = 'batch';
SELECT APPROX_COUNT_DISTINCT(dept) AS n FROM staff;
----
[5]

SELECT id, SINGLE_VALUE(name) AS n FROM staff WHERE id < 3 GROUP BY id;
----
[1, "Ada"]
[2, "Bo"]

SELECT id, FIRST_VALUE(name, 1) AS n FROM staff WHERE id < 3 GROUP BY id;
----
error: org.apache.calcite.sql.validate.SqlValidatorException: Invalid number of arguments to function 'FIRST_VALUE'. Was expecting 1 arguments

SELECT id, FIRST_VALUE(hired) AS n, LAST_VALUE(ARRAY[id]) AS a FROM staff WHERE id < 3 GROUP BY id;
----
[1, "2015-03-01", [1]]
[2, "2018-07-15", [2]]

SELECT dept, CARDINALITY(ARRAY_AGG(DISTINCT bonus)) AS n, COLLECT(DISTINCT name) AS c, CHAR_LENGTH(LISTAGG('', '-')) AS e FROM staff GROUP BY dept;
----
[10, 3, {"Ada": 1, "Bo": 1, "Cyd": 1}, 2]
[20, 4, {"Dev": 1, "Eli": 1, "Fay": 1, "Kit": 1}, 3]
[30, 1, {"Gus": 1}, 0]
[40, 1, {"Lou": 1}, 0]
[99, 1, {"Jo": 1}, 0]
[null, 2, {"Hal": 1, "ivy": 1}, 1]

SET 'execution.runtime-mode' = 'batch';
SELECT COLLECT(name) AS c, ARRAY_AGG(id) AS a, LISTAGG(name) AS l, JSON_ARRAYAGG(id) AS ja, JSON_OBJECTAGG(name VALUE id) AS jo, VAR_POP(id) AS v, PERCENTILE(id, 0.5) AS p FROM staff WHERE id > 100;
----
[{}, null, null, "[]", "{}", null, null]

SET 'execution.runtime-mode' = 'streaming';
SELECT branch, FIRST_VALUE(owner) AS opening, LAST_VALUE(owner) AS closing, LISTAGG(owner) AS owners, ARRAY_AGG(balance) AS balances FROM accounts GROUP BY branch;
----
["e", "ann", "gus", "ann,gus", [5, 600]]
["n", "bob", "cy", "bob,cy", [20, 55]]
["s", "ann", "di", "ann,di", [null, 410]]
["x", "hal", "hal", "hal", [33]]
[null, "flo", "flo", "flo", [300]]

SELECT branch, SUM(DISTINCT balance) AS total, VAR_POP(CAST(balance AS DOUBLE)) AS vp, PERCENTILE(balance, 0.5) AS median, COLLECT(owner) AS owners, MAX(owner) AS hi, JSON_OBJECTAGG(CAST(id AS STRING) VALUE balance) AS o FROM accounts GROUP BY branch;
----
["e", 605, 88506.25, 302.5, {"ann": 1, "gus": 1}, "gus", "{\"1\":5,\"8\":600}"]
["n", 75, 306.25, 37.5, {"bob": 1, "cy": 1}, "cy", "{\"2\":20,\"3\":55}"]
["s", 410, 0.0, 410.0, {"ann": 1, "di": 1}, "di", "{\"4\":410,\"7\":null}"]
["x", 33, 0.0, 33.0, {"hal": 1}, "hal", "{\"9\":33}"]
[null, 300, 0.0, 300.0, {"flo": 1}, "flo", "{\"6\":300}"]

SET 'execution.runtime-mode' = 'streaming';
SELECT dept, LISTAGG(name, '') AS names, FIRST_VALUE(bonus) AS opening, LAST_VALUE(bonus) AS closing, JSON_ARRAYAGG(id) AS ids FROM staff GROUP BY dept;
----
[10, "AdaBoCyd", 500.50, 120.25, "[1,2,3]"]
[20, "DevEliFayKit", 300.00, 999.99, "[4,5,6,11]"]
[30, "Gus", null, null, "[7]"]
[40, "Lou", 0.00, 0.00, "[12]"]
[99, "Jo", null, null, "[10]"]
[null, "Halivy", 10.00, 10.00, "[8,9]"]

SELECT dept, SUM(CAST(bonus * CAST('100000000000000000000000' AS DECIMAL(24, 0)) AS DECIMAL(38, 2))) AS total, AVG(CAST(-bonus * CAST('100000000000000000000000' AS DECIMAL(24, 0)) AS DECIMAL(38, 2))) AS mean, AVG(CAST(bonus AS DECIMAL(38, 20))) AS fine FROM staff GROUP BY dept;
----
[10, 62075000000000000000000000.00, -31037500000000000000000000.000000, 310.37500000000000000000]
[20, 137509000000000000000000000.00, -45836333333333333333333333.333333, 458.36333333333333333333]
[30, null, null, null]
[40, 0.00, 0.000000, 0E-20]
[99, null, null, null]
[null, 1000000000000000000000000.00, -1000000000000000000000000.000000, 10.00000000000000000000]

SELECT ARRAY[dept, boss] AS k, COUNT(DISTINCT remote) AS n FROM staff GROUP BY ARRAY[dept, boss];
----
[[10, 1], 1]
[[10, null], 1]
[[20, 1], 1]
[[20, 4], 1]
[[30, 1], 1]
[[40, 2], 1]
[[99, 7], 0]
[[null, 7], 1]
[[null, null], 1]

SELECT k, COUNT(*) AS n FROM (SELECT CAST(id - 6 AS DOUBLE) * 0 AS k FROM staff) GROUP BY k;
----
[-0.0, 5]
[0.0, 7]

SELECT dept, VAR_POP(CAST(rating / 7 AS DECIMAL(12, 8))) AS vp, STDDEV(CAST(rating / 7 AS DECIMAL(9, 4))) AS sd, VAR_SAMP(CAST(id AS DECIMAL(5, 0))) AS vs FROM staff GROUP BY dept;
----
[10, 0.00538500, 0.089889, 1.000000]
[20, 0.01105400, 0.128771, 9.666667]
[30, 0E-8, null, null]
[40, 0E-8, null, null]
[99, 0E-8, null, null]
[null, 0E-8, null, 0.500000]
