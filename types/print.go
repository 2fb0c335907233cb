package types

import (
	"fmt"
	"strings"
)

var kindNames = [...]string{
	Null: "NULL", Boolean: "BOOLEAN", TinyInt: "TINYINT", SmallInt: "SMALLINT", Int: "INT", BigInt: "BIGINT",
	Float: "FLOAT", Double: "DOUBLE", Decimal: "DECIMAL", Char: "CHAR", Varchar: "VARCHAR", Binary: "BINARY",
	Varbinary: "VARBINARY", Date: "DATE", Time: "TIME", Timestamp: "TIMESTAMP", TimestampLTZ: "TIMESTAMP_LTZ",
	IntervalYearMonth: "INTERVAL YEAR TO MONTH", IntervalDayTime: "INTERVAL DAY TO SECOND",
	Array: "ARRAY", Map: "MAP", Multiset: "MULTISET", Row: "ROW",
}

// String returns the kind's SQL keyword.
func (k Kind) String() string { return kindNames[k] }

// String spells the type in SQL, as Flink's TYPEOF does.
func (t Type) String() string {
	if t.NotNull {
		return t.Nullable().String() + " NOT NULL"
	}
	switch {
	case t.Kind == Varchar && t.Precision == MaxLength:
		return "STRING"
	case t.Kind == Varbinary && t.Precision == MaxLength:
		return "BYTES"
	case t.Kind.IsText(), t.Kind.IsBinary(), t.Kind.IsTimestamp(), t.Kind == Time:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Precision)
	case t.Kind == Decimal:
		return fmt.Sprintf("DECIMAL(%d, %d)", t.Precision, t.Scale)
	case t.Kind == Array, t.Kind == Multiset:
		return fmt.Sprintf("%s<%s>", t.Kind, t.Element())
	case t.Kind == Map:
		return fmt.Sprintf("MAP<%s, %s>", t.Fields[0].Type, t.Fields[1].Type)
	case t.Kind == Row:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = "`" + strings.ReplaceAll(f.Name, "`", "``") + "` " + f.Type.String()
		}
		return "ROW<" + strings.Join(fields, ", ") + ">"
	}
	return t.Kind.String()
}
