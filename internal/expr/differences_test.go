package expr_test

import (
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/internal/calendar"
	"github.com/runnel-sql/runnel/internal/expr"
)

// These results cannot be recorded from Flink, which overflows in silence or is wrong.
func TestWhereFlinkDiffers(t *testing.T) {
	berlin, _ := calendar.LoadZone("Europe/Berlin")
	env := expr.Env{Zone: berlin, Batch: true, Start: time.Date(2024, 12, 31, 23, 30, 0, 5e8, time.UTC)}
	for sql, want := range map[string]string{
		"LOCALTIMESTAMP": "2025-01-01 00:30:00.500",
		"CURRENT_DATE":   "2025-01-01",
		"CURRENT_TIME":   "00:30:00",
		"CAST(TIMESTAMP '1969-12-31 23:59:58' AS DATE)":                            "1969-12-31",
		"SECOND(TIMESTAMP '1969-12-31 23:59:58')":                                  "58",
		"CEIL(TIMESTAMP '2024-01-01 10:00:00' TO MONTH)":                           "2024-02-01 00:00:00",
		"CEIL(DATE '2024-01-31' TO DAY)":                                           "2024-01-31",
		"CAST(FLOOR(TO_TIMESTAMP_LTZ(1711886400, 0) TO DAY) AS STRING)":            "2024-03-31 00:00:00.000",
		"FLOOR(TO_TIMESTAMP_LTZ(1729992600, 0) TO HOUR)":                           "2024-10-27 01:00:00.000",
		"(DATE '2024-03-15' - DATE '2023-01-16') YEAR TO MONTH":                    "+1-01",
		"(DATE '2024-01-01' - DATE '2024-01-03') DAY":                              "-2 00:00:00.000",
		"TIMESTAMPDIFF(MONTH, TIMESTAMP '2024-01-01 01:00:00', DATE '2024-01-01')": "0",
		"CONVERT_TZ('2024-01-01 00:00:00', 'UTC', '+08:00')":                       "2024-01-01 08:00:00",
		"ARRAY[1, 2][3]":                            "NULL",
		"MAP[1, 'a'][CAST(2 AS BIGINT)]":            "NULL",
		"UNIX_TIMESTAMP('soon')":                    "NULL",
		"TO_DATE('soon', 'yyyy')":                   "NULL",
		"TO_TIMESTAMP_LTZ('soon')":                  "NULL",
		"TRY_CAST('9999.995' AS DECIMAL(6, 2))":     "NULL",
		"TRY_CAST('1.5x' AS DECIMAL(6, 2))":         "NULL",
		"TRY_CAST(128 AS TINYINT)":                  "NULL",
		"MAP['a', 1, 'b', 2] = MAP['b', 2, 'a', 1]": "TRUE",
		"CAST(-9223372036854775808e0 AS BIGINT)":    "-9223372036854775808",
		"99999999999999999999999999999999999999 > 0.99999999999999999999999999999999999999": "TRUE",
	} {
		if got := evaluate(env, sql); got != want {
			t.Errorf("%s gives %s, want %s", sql, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for sql, want := range map[string]string{
		"2147483647 + 1":                             "2147483647 + 1: overflow: the value does not fit in INT; use BIGINT",
		"-2147483648 / -1":                           "does not fit in INT",
		"-9223372036854775808 / -1":                  "does not fit in BIGINT; use DECIMAL(38, 0)",
		"-9223372036854775808 - 1":                   "does not fit in BIGINT",
		"9223372036854775807 + 1":                    "does not fit in BIGINT",
		"4294967296 * 2147483648":                    "does not fit in BIGINT",
		"-CAST(-128 AS TINYINT)":                     "does not fit in TINYINT",
		"99999999999999999999999999999999999999 + 1": "does not fit in DECIMAL(38, 0); use DOUBLE",
		"1.0 / 0":                                       "division by zero",
		"1 % 0":                                         "division by zero",
		"CAST(999.995 AS DECIMAL(5, 2))":                "does not fit in DECIMAL(5, 2)",
		"CAST(9223372036854775808e0 AS BIGINT)":         "does not fit in BIGINT",
		"CAST(0e0 / 0 AS INT)":                          "does not fit in INT",
		"CAST(1e300 AS FLOAT)":                          "does not fit in FLOAT",
		"CAST('18446744073709551617' AS BIGINT)":        "does not fit in BIGINT",
		"CAST('one' AS INT)":                            "CAST('one' AS INT): not a valid INT; TRY_CAST gives NULL",
		"CAST(b AS TIMESTAMP)":                          "use TO_TIMESTAMP_LTZ",
		"TIMESTAMPADD(YEAR, 300000, DATE '2024-01-01')": "overflow",
		"TIMESTAMPDIFF(MILLISECOND, DATE '2024-01-01', DATE '2025-01-01')": "use a larger unit",
		"HERE_TILE(91, 0, 3)":                  "the latitude is not between -90 and 90",
		"GEO_DISTANCE(0, 0, 0, 181)":           "the longitude is not between -180 and 180",
		"HERE_TILE(lat, lon)":                  "cannot apply HERE_TILE(DOUBLE, DOUBLE); supported: HERE_TILE(lat DOUBLE, lon DOUBLE, level INTEGER)",
		"HERE_TIEL(lat, lon, 1)":               `did you mean "HERE_TILE"?`,
		"p + 1":                                "cannot apply BOOLEAN + INT; supported: NUMERIC + NUMERIC, ",
		"s = 1":                                "STRING and INT have no common type",
		"words[0]":                             "arrays count from 1",
		"points[1].z":                          `has no field "z"`,
		"DATE_FORMAT(ts, 'yyyy-MM-ddTHH')":     "unknown letter T",
		"TO_TIMESTAMP_LTZ(b, 6)":               "0 for seconds or 3 for milliseconds",
		"DATE '2023-02-30'":                    `"2023-02-30" is not a valid DATE; write it as yyyy-MM-dd`,
		"EXTRACT(DAY FROM TIME '10:00:00')":    "a TIME has no DAY",
		"CAST('' AS CHAR(2147483647)) IS NULL": "at most",
	} {
		if got := evaluate(expr.Env{}, sql); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want an error with %s", sql, got, want)
		}
	}
}
