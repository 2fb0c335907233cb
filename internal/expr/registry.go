package expr

import (
	"maps"
	"slices"
	"sync"
)

// Family is a section of the manual.
type Family struct {
	Title     string
	Functions []*Function
}

// Families returns every built-in function.
func Families() []Family {
	return []Family{
		{"Logic", logicFunctions()},
		{"Comparison", comparisonFunctions()},
		{"Conditional", conditionalFunctions()},
		{"Arithmetic", arithmeticFunctions()},
		{"Conversion", conversionFunctions()},
		{"Mathematics", mathFunctions()},
		{"Strings", stringFunctions()},
		{"Patterns", patternFunctions()},
		{"Encodings and hashes", encodingFunctions()},
		{"Rows, arrays and maps", slices.Concat(constructorFunctions(), collectionFunctions())},
		{"JSON", jsonFunctions()},
		{"Time", timeFunctions()},
		{"Geo", geoFunctions()},
	}
}

// registry is filled on first use, to keep the work out of start-up.
var registry struct {
	once   sync.Once
	byName map[string][]*Function
}

func builtins() map[string][]*Function {
	registry.once.Do(func() {
		registry.byName = map[string][]*Function{}
		for _, family := range Families() {
			for _, f := range family.Functions {
				for _, name := range append([]string{f.Name}, f.Aliases...) {
					registry.byName[name] = append(registry.byName[name], f)
				}
			}
		}
	})
	return registry.byName
}

func lookup(name string) []*Function { return builtins()[name] }

// IsFunction reports whether a scalar function has that name, given in upper case.
func IsFunction(name string) bool { return len(lookup(name)) > 0 }

// FunctionNames returns the names of all scalar functions and operators, sorted.
func FunctionNames() []string { return slices.Sorted(maps.Keys(builtins())) }
