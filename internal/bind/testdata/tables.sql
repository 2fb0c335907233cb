CREATE TABLE src (a INT, s STRING, pos INT METADATA FROM 'offset' VIRTUAL, twice AS a * 2) WITH ('connector' = 't', 'path' = 'in');
CREATE TABLE dst (a BIGINT NOT NULL, tag STRING METADATA, s VARCHAR(2), day_no INT) PARTITIONED BY (day_no)
WITH ('connector' = 't', 'password' = 'hunter2', 'path' = '${SET}');

SELECT * FROM src;
----
ROW<`a` INT, `s` STRING, `pos` INT, `twice` INT>

INSERT INTO dst SELECT a, s, s, twice FROM src /*+ OPTIONS('path' = 'other') */;
----
Sink dst with=[connector=t, password=******, path=${SET}] metadata=[tag]
  Project [CAST(a AS BIGINT) AS a, s, twice AS day_no, s AS tag]
    Project [a, s, s, twice]
      Project [a, s, pos, a * 2 AS twice]
        Project [a, s, CAST(offset AS INT) AS pos]
          Scan src with=[connector=t, path=other] columns=[a, s] metadata=[offset]

INSERT INTO dst PARTITION (day_no = '7') (s, a) VALUES ('long', 1);
----
Sink dst with=[connector=t, password=******, path=${SET}] metadata=[tag]
  Project [CAST(EXPR$1 AS BIGINT) AS a, CAST(EXPR$0 AS STRING) AS s, 7 AS day_no, NULL AS tag]
    Values [('long', 1)]

INSERT INTO dst (s) VALUES ('x');
----
error: q:1:13: the column "a" is NOT NULL, so the INSERT must give it a value

INSERT INTO dst SELECT a FROM src;
----
error: q:1:17: the numbers of columns differ: the query has 1 (a), and dst takes 4 (a, tag, s, day_no)

INSERT INTO dst SELECT s, s, s, a FROM src;
----
error: q:1:17: the query's column 1, "s", is STRING, but dst.a is BIGINT; CAST it

INSERT INTO src (twice) VALUES (1);
----
error: q:1:18: no column "twice" in the columns that can be written

INSERT OVERWRITE src VALUES (1, 'x');
----
error: q:1:1: the connector t does not support INSERT OVERWRITE

CREATE TABLE copy (note STRING, a BIGINT) WITH ('connector' = 't') AS SELECT s, a FROM src;
----
Sink copy with=[connector=t]
  Project [NULL AS note, s, CAST(a AS BIGINT) AS a]
    Project [s, a]
      Project [a, s, pos, a * 2 AS twice]
        Project [a, s, CAST(offset AS INT) AS pos]
          Scan src with=[connector=t, path=in] columns=[a, s] metadata=[offset]

CREATE TABLE more (b INT, twice AS a + a) WITH ('path' = 'x') LIKE src (OVERWRITING GENERATED, EXCLUDING METADATA);
SELECT * FROM more;
----
ROW<`a` INT, `s` STRING, `twice` INT, `b` INT>

CREATE TABLE more (twice AS a + a) LIKE src;
----
error: q:1:36: src has the column "twice" already; leave it out with (EXCLUDING GENERATED)

CREATE TABLE more WITH ('path' = 'x') LIKE src (INCLUDING OPTIONS);
----
error: q:1:39: src has the option 'path' already; leave it out with (EXCLUDING OPTIONS)

CREATE TABLE bare (next AS found + 1, PRIMARY KEY (found) NOT ENFORCED) WITH ('connector' = 't');
SELECT * FROM bare;
----
ROW<`found` INT NOT NULL, `next` INT NOT NULL>

CREATE TABLE t (a INT, a INT) WITH ('connector' = 't');
----
error: q:1:24: the column "a" is named twice

CREATE TABLE t (a INT, b AS a + 1, c AS b + 1) WITH ('connector' = 't');
----
error: q:1:41: no column "b"

CREATE TABLE t (a INT, b AS a + 1, PRIMARY KEY (b) NOT ENFORCED) WITH ('connector' = 't');
----
error: q:1:49: no column "b" in the table's physical columns, which PRIMARY KEY must name

CREATE TABLE t (ts TIMESTAMP, WATERMARK FOR ts AS ts) WITH ('connector' = 't');
----
error: q:1:45: a watermark needs a TIMESTAMP(3) or TIMESTAMP_LTZ(3), or one with fewer digits, and "ts" is TIMESTAMP(6)

CREATE TABLE t (ts TIMESTAMP(3), WATERMARK FOR ts AS 1) WITH ('connector' = 't');
----
error: q:1:54: a watermark must be a TIMESTAMP(3) or TIMESTAMP_LTZ(3), not INT

CREATE TABLE t (a INT) WITH ('connector' = 't',
  'pth' = 'x');
SELECT * FROM t;
----
error: q:2:3: table t: unknown option 'pth'; did you mean "path"?

SELECT * FROM src /*+ OPTIONS('changes' = 'maybe') */;
----
error: q:1:31: table src: option 'changes' cannot be 'maybe': expected one of true, false

SELECT * FROM src /*+ OPTIONS('path' = '${UNSET}') */;
----
error: q:1:31: option 'path' needs the environment variable UNSET, which is not set

CREATE TABLE t (a INT, ofset INT METADATA) WITH ('connector' = 't');
SELECT * FROM t;
----
error: q:1:24: the connector t cannot read the metadata 'ofset'; did you mean "offset"?

CREATE TABLE t (a INT, `offset` INT METADATA) WITH ('connector' = 't');
INSERT INTO t VALUES (1, 2);
----
error: q:1:24: the connector t cannot write the metadata 'offset'; it has tag (a column that is only read needs VIRTUAL)

CREATE TABLE src (a INT) WITH ('connector' = 't');
----
error: q:1:14: the table "src" already exists; drop it first, or write IF NOT EXISTS

-- A temporary table hides a permanent one until it is dropped.
CREATE TEMPORARY TABLE src (hidden INT) WITH ('connector' = 't');
SELECT * FROM src;
----
ROW<`hidden` INT>

CREATE TEMPORARY TABLE src (hidden INT) WITH ('connector' = 't');
DROP TABLE src;
----
error: q:2:12: "src" is a temporary table; write DROP TEMPORARY TABLE

CREATE TEMPORARY TABLE src (hidden INT) WITH ('connector' = 't');
DROP TEMPORARY TABLE src;
SELECT a FROM src;
----
ROW<`a` INT>

-- A view's names are those of the database that it was made in.
CREATE VIEW v (n) AS SELECT a FROM src;
CREATE DATABASE d;
USE d;
SELECT * FROM default_database.v;
----
ROW<`n` INT>

CREATE VIEW v AS SELECT a FROM src;
CREATE TEMPORARY VIEW src AS SELECT * FROM v;
SELECT * FROM src;
----
error: q:1:32: the view "src" reads itself

CREATE DATABASE d;
ALTER TABLE src RENAME TO d.moved;
DROP DATABASE d;
----
error: q:3:15: the database "d" is not empty; add CASCADE to drop its tables too

CREATE CATALOG c WITH ('type' = 'generic_in_memory');
USE CATALOG c;
SELECT * FROM src;
----
error: q:3:15: no table or view "src"

CREATE CATALOG c WITH ('type' = 'iceberg');
----
error: q:1:1: catalogs of type 'iceberg' are not supported; use 'type' = 'generic_in_memory'

USE default_databse;
----
error: q:1:5: no database "default_databse"; did you mean "default_database"?

ALTER TABLE src SET ('path' = 'new');
INSERT INTO src VALUES (1, 'x');
----
Sink src with=[connector=t, path=new]
  Project [EXPR$0 AS a, CAST(EXPR$1 AS STRING) AS s]
    Values [(1, 'x')]
