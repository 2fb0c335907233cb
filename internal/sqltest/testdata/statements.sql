-- Statements that list, describe and change the catalog.
CREATE TABLE trips (
  id BIGINT, ts TIMESTAMP(3), fare DECIMAL(6, 2) NOT NULL, tags ARRAY<STRING>, part INT METADATA FROM 'partition' VIRTUAL,
  twice AS `fare` * 2, WATERMARK FOR ts AS `ts` - INTERVAL '5' SECOND, PRIMARY KEY (id) NOT ENFORCED
) WITH ('connector' = 'datagen');
CREATE TABLE notes (body STRING COMMENT 'free text', n INT, now AS PROCTIME()) WITH ('connector' = 'datagen');
CREATE VIEW fares AS SELECT n, body FROM notes;

SHOW TABLES;
----
["fares"]
["notes"]
["trips"]

SHOW TABLES NOT LIKE 't%';
----
["fares"]
["notes"]

SHOW VIEWS;
----
["fares"]

DESCRIBE trips;
----
["fare", "DECIMAL(6, 2)", false, null, null, null]
["id", "BIGINT", false, "PRI(id)", null, null]
["part", "INT", true, null, "METADATA FROM 'partition' VIRTUAL", null]
["tags", "ARRAY<STRING>", true, null, null, null]
["ts", "TIMESTAMP(3) *ROWTIME*", true, null, null, "`ts` - INTERVAL '5' SECOND"]
["twice", "DECIMAL(17, 2)", false, null, "AS `fare` * 2", null]

DESCRIBE fares;
----
["body", "STRING", true, null, null, null]
["n", "INT", true, null, null, null]

SHOW COLUMNS FROM notes LIKE '%o%';
----
["body", "STRING", true, null, null, null, "free text"]
["now", "TIMESTAMP_LTZ(3) *PROCTIME*", false, null, "AS PROCTIME()", null, null]

CREATE DATABASE other;
USE other;
CREATE VIEW v AS SELECT 1 AS n;
SHOW TABLES;
----
["v"]

CREATE DATABASE other;
SHOW DATABASES;
----
["default_database"]
["other"]

CREATE DATABASE other;
USE other;
SHOW CURRENT DATABASE;
----
["other"]

SHOW CATALOGS;
----
["default_catalog"]

DROP VIEW fares;
DROP TABLE IF EXISTS absent;
ALTER TABLE notes RENAME TO memos;
SHOW TABLES;
----
["memos"]
["trips"]

DROP TABLE fares;
SHOW TABLES;
----
error: org.apache.flink.table.api.ValidationException: Table with identifier 'default_catalog.default_database.fares' does not exist.

SELECT e'a\x61\141\u0061' AS a, -2147483648 AS b, TYPEOF(-2147483648) AS c, 1 = 1 IS TRUE AS d, NOT 1 IS NULL AS e;
----
["aaaa", -2147483648, "INT NOT NULL", true, true]

SELECT * FROM (VALUES (ROW(1, 2)), (ROW(3, 4)));
----
[1, 2]
[3, 4]

SELECT * FROM (VALUES ROW(1, 2), ROW(3, 4));
----
[1, 2]
[3, 4]
