-- Joins two tables. The first line of each file is a header.
-- From the repository's root: go run ./cmd/runnel run examples/albums/job.sql
CREATE TABLE artists (ArtistId INT, Name STRING)
WITH ('connector' = 'filesystem', 'path' = 'examples/albums/artists.csv', 'format' = 'csv');

CREATE TABLE albums (AlbumId INT, Title STRING, ArtistId INT)
WITH ('connector' = 'filesystem', 'path' = 'examples/albums/albums.csv', 'format' = 'csv');

SELECT AlbumId, Title, Name AS Artist
FROM albums JOIN artists ON albums.ArtistId = artists.ArtistId
ORDER BY AlbumId;
