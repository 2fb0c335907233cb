-- Counts vehicle positions for each map tile, over the last 15 seconds, every 5 seconds.
-- From the repository's root: go run ./cmd/runnel run examples/tiles/job.sql
SET 'table.local-time-zone' = 'UTC';

CREATE TABLE messages (
  envelope ROW<submitter STRING, transientVehicleID BIGINT>,
  path ROW<positionEstimate ARRAY<ROW<timeStampUTC_ms BIGINT, latitude_deg DOUBLE, longitude_deg DOUBLE>>>,
  -- A message's time is that of its first position.
  ts AS TO_TIMESTAMP_LTZ(path.positionEstimate[1].timeStampUTC_ms, 3),
  WATERMARK FOR ts AS ts - INTERVAL '10' SECOND
) WITH ('connector' = 'filesystem', 'path' = 'examples/tiles/messages.json', 'format' = 'json');

CREATE VIEW observations AS
SELECT ts, HERE_TILE(latitude_deg, longitude_deg, 14) AS tile
FROM messages CROSS JOIN UNNEST(path.positionEstimate);

SELECT window_start, window_end, tile, COUNT(*) AS observations
FROM TABLE(HOP(TABLE observations, DESCRIPTOR(ts), INTERVAL '5' SECOND, INTERVAL '15' SECOND))
GROUP BY window_start, window_end, tile
ORDER BY window_end, tile;
