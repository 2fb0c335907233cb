-- Passes the vehicle positions that lie within one kilometre of a point in Berlin.
-- From the repository's root: go run ./cmd/runnel run examples/geofence/job.sql
CREATE TABLE locations (
  `time` TIMESTAMP(0),
  vehicle STRING,
  latitude DOUBLE,
  longitude DOUBLE,
  speed DOUBLE,
  metres AS GEO_DISTANCE(latitude, longitude, 52.52, 13.405)
) WITH ('connector' = 'filesystem', 'path' = 'examples/geofence/locations.json', 'format' = 'json');

SELECT `time`, vehicle, speed, CAST(metres AS INT) AS metres
FROM locations
WHERE metres <= 1000;
