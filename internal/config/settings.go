package config

import (
	"maps"
	"runtime"
	"slices"

	"github.com/runnel-sql/runnel/option"
)

// With returns a copy of settings in which key has the value. It returns an *option.Error for
// a key that is unknown, or a value that is wrong or not supported.
func With(settings option.Values, key, value string) (option.Values, error) {
	if err := specFor(key).CheckValue(key, value); err != nil {
		return nil, err
	}
	changed := Without(settings, key)
	changed[key] = value
	return changed, nil
}

// Without returns a copy of settings that lacks key, under any of its names.
func Without(settings option.Values, key string) option.Values {
	rest := option.Values{}
	maps.Copy(rest, settings)
	delete(rest, key)
	if info, ok := Keys.Find(key); ok {
		delete(rest, info.Key)
		for _, alias := range info.Aliases {
			delete(rest, alias)
		}
	}
	return rest
}

// CheckKey returns an *option.Error if key is unknown.
func CheckKey(key string) error {
	spec := specFor(key)
	if _, known := spec.Find(key); known {
		return nil
	}
	return spec.CheckValue(key, "")
}

// Redact masks the settings that may be secret.
func Redact(settings option.Values) option.Values { return allKeys().Redact(settings) }

// Workers returns the parallelism that the settings ask for.
func Workers(settings option.Values) int {
	if n := TableParallelism.Get(settings); n > 0 {
		return int(n)
	}
	if n, given := Parallelism.Lookup(settings); given {
		return int(n)
	}
	return runtime.GOMAXPROCS(0)
}

// specFor spares most scripts the cost of declaring Flink's many other keys.
func specFor(key string) option.Spec {
	if _, ok := Keys.Find(key); ok {
		return Keys
	}
	return allKeys()
}

func allKeys() option.Spec { return slices.Concat(Keys, FixedKeys(), IgnoredKeys()) }
