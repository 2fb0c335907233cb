// Command runnel runs Flink SQL.
package main

import (
	"github.com/runnel-sql/runnel/cli"
	"github.com/runnel-sql/runnel/connector"
)

func main() { cli.Main(connector.Registry{}) }
