package connectortest

import (
	"context"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/disk"
)

// OnDisk returns a connector whose sources use the given disk.
func OnDisk(c *connector.Connector, fsys disk.FS) *connector.Connector {
	changed := *c
	changed.Source = func(table *connector.Table) (connector.Source, error) {
		source, err := c.Source(table)
		return sourceOnDisk{source, fsys}, err
	}
	return &changed
}

type sourceOnDisk struct {
	connector.Source
	disk disk.FS
}

func (s sourceOnDisk) Open(ctx context.Context, scan connector.Scan) (connector.Reading, error) {
	return s.Source.Open(disk.With(ctx, s.disk), scan)
}
