// Package output prints results as tables, JSON Lines or CSV.
package output

import (
	"slices"

	"github.com/runnel-sql/runnel/internal/engine"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

// withRowKinds returns a printer of result, through one that open makes for plain rows. An updating
// result gets a first column, of the given name, that holds each row's kind.
func withRowKinds(result engine.Result, name string, open func(engine.Result) (engine.Printer, error)) (engine.Printer, error) {
	if !result.Updating {
		return open(result)
	}
	kinds := vector.New(types.Of(types.Varchar))
	result.Columns = slices.Concat([]types.Field{{Name: name, Type: kinds.Type}}, result.Columns)
	inner, err := open(result)
	return &kindPrinter{Printer: inner, kinds: kinds}, err
}

type kindPrinter struct {
	engine.Printer
	kinds *vector.Vector
	rows  vector.Batch
}

func (p *kindPrinter) Print(b *vector.Batch) error {
	p.kinds.Reset()
	for i := range b.Len {
		p.kinds.AppendString(b.Kind(i).String())
	}
	p.rows.Columns, p.rows.Len = append(append(p.rows.Columns[:0], p.kinds), b.Columns...), b.Len
	return p.Printer.Print(&p.rows)
}
