CREATE TABLE m (
  kind INT, head ROW<id INT, origin ROW<city STRING, zip STRING>, note STRING>,
  path ROW<points ARRAY<ROW<ms BIGINT, lat DOUBLE, lon DOUBLE, tags ARRAY<STRING>>>>,
  named MAP<STRING, ROW<p INT, q INT>>, pos BIGINT METADATA FROM 'offset' VIRTUAL
) WITH ('connector' = 't');

SELECT COUNT(*) FROM m;
----
Project [COUNT AS EXPR$0]
  Aggregate calls=[COUNT()]
    Scan m

SELECT id, city FROM m WHERE kind = 1;
----
Project [head.id AS id, head.origin.city AS city]
  Filter kind = 1 keep=[head.id, head.origin.city]
    Project [kind, head.id, head.origin.city]
      Scan m columns=[kind, head(id, origin(city))] bounds=[kind = 1]

SELECT head, zip, pos FROM m;
----
Project [head, head.origin.zip AS zip, offset AS pos]
  Scan m columns=[head(id, origin(city, zip), note)] metadata=[offset]

SELECT path.points[1].ms, named['a'].q FROM m;
----
Project [path.points[1].ms AS EXPR$0, named['a'].q AS EXPR$1]
  Scan m columns=[path(points(ms)), named(q)]

SELECT id, lat FROM m, UNNEST(points) WITH ORDINALITY WHERE lon > 0;
----
Project [head.id AS id, lat]
  Filter lon > 0.0 keep=[head.id, lat]
    Unnest path.points keep=[head.id] gives=[lat, lon]
      Project [head.id, path.points]
        Scan m columns=[head(id), path(points(lat, lon))]

-- Only the shape of these values is read.
SELECT CARDINALITY(points), origin IS NULL FROM m;
----
Project [CARDINALITY(path.points) AS EXPR$0, head.origin IS NULL AS EXPR$1]
  Scan m columns=[head(origin(city)), path(points(ms))]

SELECT note FROM m WHERE head IS NOT NULL;
----
Project [head.note AS note]
  Filter head IS NOT NULL
    Scan m columns=[head(note)]

-- The scan has what either side reads, and each side only its own.
SELECT l.id, r.zip FROM m l JOIN m r ON l.city = r.note WHERE l.kind = 1 AND r.kind = 2;
----
Project [head.id AS id, head.origin.zip AS zip]
  Join INNER keys=[head.origin.city = head.note] keep=[head.id, head.origin.zip]
    Filter kind = 1 keep=[head.id, head.origin.city]
      Project [kind, head.id, head.origin.city]
        #1 Scan m columns=[kind, head(id, origin(city, zip), note)]
    Filter kind = 2 keep=[head.origin.zip, head.note]
      Project [kind, head.origin.zip, head.note]
        Reuse #1

SELECT city FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY id ORDER BY kind) AS n FROM m) WHERE n <= 2;
----
Project [head.origin.city AS city]
  Rank ROW_NUMBER 1..2 partition=[head.id] order=[kind]
    Project [kind, head.origin.city, head.id]
      Scan m columns=[kind, head(id, origin(city))]

SELECT kind FROM (SELECT kind, MAX(note), SUM(id) OVER (PARTITION BY kind) FROM m GROUP BY kind, id);
----
Project [kind]
  Aggregate keys=[kind, head.id]
    Project [kind, head.id]
      Scan m columns=[kind, head(id)]

-- A source that updates its rows keeps its key.
CREATE TABLE u (k INT PRIMARY KEY NOT ENFORCED, x INT, y INT) WITH ('connector' = 't', 'changes' = 'true');
SELECT x FROM u WHERE x > 1;
----
Filter x > 1
  Project [x]
    Scan u with=[changes=true, connector=t] columns=[k, x]
