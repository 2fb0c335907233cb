package aggregate

import "math"

// functions declares every aggregate function, in the order of the manual.
var functions = []*Function{
	{
		Name: "COUNT", Signature: "COUNT(*) or COUNT(value, ...)", Example: "COUNT(DISTINCT city)",
		Doc:     "The number of rows, or of those in which no value is NULL.",
		maxArgs: math.MaxInt, typeOf: countType, nulls: neverNull, skips: anyNull, compute: count,
	},
	{
		Name: "APPROX_COUNT_DISTINCT", Signature: "APPROX_COUNT_DISTINCT(value)", Example: "APPROX_COUNT_DISTINCT(city)",
		Doc:     "The number of different values. Flink estimates it; here it is exact.",
		minArgs: 1, maxArgs: 1, typeOf: countType, nulls: neverNull, distinct: true, compute: count,
	},
	{
		Name: "SUM", Signature: "SUM(number)", Example: "SUM(price)",
		Doc:     "The sum, in the type of its argument; a DECIMAL widens to 38 digits. A sum that does not fit is an error.",
		minArgs: 1, maxArgs: 1, typeOf: sumType, compute: sum(1),
	},
	{
		Name: "$SUM0", Signature: "`$SUM0`(number)", Example: "`$SUM0`(price)",
		Doc:     "As SUM, but 0 when there are no values.",
		minArgs: 1, maxArgs: 1, typeOf: sumType, nulls: neverNull, compute: sum(0),
	},
	{
		Name: "AVG", Signature: "AVG(number)", Example: "AVG(price)",
		Doc:     "The mean. That of integers is cut towards zero; that of decimals has at least 6 fraction digits.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, compute: mean,
	},
	{
		Name: "MIN", Signature: "MIN(value)", Example: "MIN(price)",
		Doc:     "The least value.",
		minArgs: 1, maxArgs: 1, typeOf: comparableType, compute: extreme(-1),
	},
	{
		Name: "MAX", Signature: "MAX(value)", Example: "MAX(price)",
		Doc:     "The greatest value.",
		minArgs: 1, maxArgs: 1, typeOf: comparableType, compute: extreme(1),
	},
	{
		Name: "VAR_POP", Signature: "VAR_POP(number)", Example: "VAR_POP(price)",
		Doc:     "The variance of a population, in the type that AVG has.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, compute: spread{}.compute,
	},
	{
		Name: "VAR_SAMP", Signature: "VAR_SAMP(number)", Example: "VAR_SAMP(price)",
		Doc:     "The variance of a sample; NULL for a single value.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, nulls: maybeNull, compute: spread{lost: 1}.compute,
	},
	{
		Name: "VARIANCE", Signature: "VARIANCE(number)", Example: "VARIANCE(price)",
		Doc:     "The same as VAR_SAMP.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, nulls: maybeNull, compute: spread{lost: 1}.compute,
	},
	{
		Name: "STDDEV_POP", Signature: "STDDEV_POP(number)", Example: "STDDEV_POP(price)",
		Doc:     "The standard deviation of a population, in the type that AVG has.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, compute: spread{root: true}.compute,
	},
	{
		Name: "STDDEV_SAMP", Signature: "STDDEV_SAMP(number)", Example: "STDDEV_SAMP(price)",
		Doc:     "The standard deviation of a sample; NULL for a single value.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, nulls: maybeNull, compute: spread{lost: 1, root: true}.compute,
	},
	{
		Name: "STDDEV", Signature: "STDDEV(number)", Example: "STDDEV(price)",
		Doc:     "The same as STDDEV_SAMP.",
		minArgs: 1, maxArgs: 1, typeOf: meanType, nulls: maybeNull, compute: spread{lost: 1, root: true}.compute,
	},
	{
		Name: "PERCENTILE", Signature: "PERCENTILE(number, fraction or ARRAY of fractions [, frequency])", Example: "PERCENTILE(price, 0.5)",
		Doc:     "The exact percentile, interpolated between neighbours. A value counts as often as its frequency says.",
		minArgs: 2, maxArgs: 3, typeOf: percentileType, nulls: maybeNull, compute: percentile,
	},
	{
		Name: "FIRST_VALUE", Signature: "FIRST_VALUE(value)", Example: "FIRST_VALUE(city)",
		Doc:     "The first value to arrive that is not NULL.",
		Ordered: true, minArgs: 1, maxArgs: 1, typeOf: argumentType, compute: firstOrLast(false),
	},
	{
		Name: "LAST_VALUE", Signature: "LAST_VALUE(value)", Example: "LAST_VALUE(city)",
		Doc:     "The last value to arrive that is not NULL.",
		Ordered: true, minArgs: 1, maxArgs: 1, typeOf: argumentType, compute: firstOrLast(true),
	},
	{
		Name: "SINGLE_VALUE", Signature: "SINGLE_VALUE(value)", Example: "SINGLE_VALUE(price) FILTER (WHERE price > 2)",
		Doc:     "The value of the only row, or NULL if there is none. More rows are an error.",
		minArgs: 1, maxArgs: 1, typeOf: argumentType, nulls: maybeNull, skips: lastNullIfAsked, compute: singleValue,
	},
	{
		Name: "LISTAGG", Signature: "LISTAGG(text [, separator])", Example: "LISTAGG(city, '; ')",
		Doc:     "The values joined by the separator, which is a comma unless given.",
		Ordered: true, minArgs: 1, maxArgs: 2, typeOf: joinedType, compute: listAgg,
	},
	{
		Name: "ARRAY_AGG", Signature: "ARRAY_AGG(value [IGNORE NULLS])", Example: "ARRAY_AGG(city)",
		Doc:     "An array of the values, or NULL if there are none.",
		Ordered: true, minArgs: 1, maxArgs: 1, typeOf: arrayType, skips: lastNullIfAsked, compute: arrayAgg,
	},
	{
		Name: "COLLECT", Signature: "COLLECT(value)", Example: "COLLECT(city)",
		Doc:     "A multiset of the values that are not NULL.",
		minArgs: 1, maxArgs: 1, typeOf: multisetType, nulls: neverNull, compute: collect,
	},
	{
		Name: "JSON_ARRAYAGG", Signature: "JSON_ARRAYAGG(value [NULL ON NULL | ABSENT ON NULL])", Example: "JSON_ARRAYAGG(city)",
		Doc:         "A JSON array of the values. NULLs are left out unless asked for.",
		EncodesJSON: true, Ordered: true, minArgs: 1, maxArgs: 1, typeOf: joinedType, nulls: neverNull, skips: lastNullIfAsked, compute: jsonArrayAgg,
	},
	{
		Name: "JSON_OBJECTAGG", Signature: "JSON_OBJECTAGG([KEY] text VALUE value [NULL ON NULL | ABSENT ON NULL])",
		Example:     "JSON_OBJECTAGG(KEY city VALUE price) FILTER (WHERE price < 6)",
		Doc:         "A JSON object with a member for each row, in the order of the keys. A key that is NULL or repeated is an error.",
		EncodesJSON: true, minArgs: 2, maxArgs: 2, typeOf: joinedType, nulls: neverNull, skips: lastNullIfAsked, compute: jsonObjectAgg,
	},
}
