-- State many times larger than its memory limit. The results follow from arithmetic.
SET 'runnel.memory.limit' = '64kb';
CREATE VIEW digits AS SELECT * FROM UNNEST(ARRAY[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]) AS t (d);
CREATE VIEW numbers AS SELECT a.d * 100 + b.d * 10 + c.d AS n FROM digits a, digits b, digits c;

SELECT COUNT(*) AS n, SUM(CHAR_LENGTH(l.s)) AS total
FROM (SELECT n, RPAD(CAST(n AS STRING), 2000, 'x') AS s FROM numbers) l JOIN (SELECT n FROM numbers GROUP BY n) r ON l.n = r.n
WHERE l.s > CAST(r.n AS STRING);
----
[1000, 2000000]

-- One key with a huge set.
SELECT COUNT(DISTINCT RPAD(CAST(MOD(n, 700) AS STRING), 2000, 'x')) AS n FROM numbers;
----
[700]
