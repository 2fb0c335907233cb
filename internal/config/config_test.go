package config

import (
	"strings"
	"testing"
	"time"

	"github.com/runnel-sql/runnel/option"
)

func TestWith(t *testing.T) {
	for _, c := range []struct{ key, value, wantError string }{
		{"execution.runtime-mode", "BATCH", ""},
		{"table.exec.mini-batch.size", "5000", ""},
		{"taskmanager.memory.managed.size", "2g", ""},
		{"table.sql-dialect", "DEFAULT", ""},
		{"table.sql-dialect", "hive", "only 'default' is supported"},
		{"execution.runtime-mod", "batch", `did you mean "execution.runtime-mode"?`},
		{"table.exec.mini-batch.enabeld", "true", `did you mean "table.exec.mini-batch.enabled"?`},
		{"taskmanger.numberOfTaskSlots", "1", `did you mean "taskmanager.numberOfTaskSlots"?`},
		{"execution.runtime-mode", "streamin", `did you mean "streaming"?`},
		{"table.local-time-zone", "Mars/Olympus", "unknown time zone"},
	} {
		_, err := With(nil, c.key, c.value)
		if (err == nil) != (c.wantError == "") || err != nil && !strings.Contains(err.Error(), c.wantError) {
			t.Errorf("%s = %s: got %v, want %q", c.key, c.value, err, c.wantError)
		}
	}
}

func TestTheLatestNameOfAKeyWins(t *testing.T) {
	settings, err := With(option.Values{"restart-strategy.type": "none"}, "restart-strategy", "fixed-delay")
	if got := RestartStrategy.Get(settings); err != nil || got != "fixed-delay" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDefaultsAreValid(t *testing.T) {
	for _, declared := range allKeys() {
		if info := declared.Info(); info.HasDefault {
			if _, err := With(nil, info.Key, info.Default); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestParseZone(t *testing.T) {
	for name, want := range map[string]int{"UTC": 0, "GMT+08:00": 480, "GMT-00:30": -30, "-3": -180, "Asia/Kolkata": 330} {
		zone, err := parseZone(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, seconds := time.Unix(0, 0).In(zone).Zone(); seconds != want*60 {
			t.Errorf("%s is %d s from UTC, want %d min", name, seconds, want)
		}
	}
}

func TestRedact(t *testing.T) {
	if got := Redact(option.Values{"s3.secret-key": "x"}); got["s3.secret-key"] != option.Mask {
		t.Errorf("got %v", got)
	}
}
