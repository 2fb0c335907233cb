package protobuf

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/sr/srfake"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	trip    = []string{"schema-file", "testdata/trip.proto", "message-class-name", "transit.Trip"}
	reading = []string{"schema-file", "testdata/reading.proto", "message-class-name", "Reading"}
)

// wire has the library write messages in its text format, one after the other.
func wire(table *formattest.Table, texts ...string) (joined string) {
	for _, text := range texts {
		message := dynamicpb.NewMessage(must(loadMessage(table.Config.Options)))
		must(0, prototext.UnmarshalOptions{AllowPartial: true}.Unmarshal([]byte(text), message))
		joined += string(must(proto.MarshalOptions{AllowPartial: true, Deterministic: true}.Marshal(message)))
	}
	return joined
}

func TestDecoding(t *testing.T) {
	const presence = "plain INT, maybe INT, `first` ROW<name STRING>, deltas ARRAY<BIGINT>"
	withDefaults := []string{"read-default-values", "true"}
	for _, c := range []struct {
		options       []string
		columns, text string
		want          string
	}{
		{trip, presence, "", "0|0|NULL|NULL"},
		{trip, presence, "maybe: 0 first {}", "0|0|()|NULL"},
		{append(withDefaults, trip...), presence, "", "0|0|()|[]"},
		{trip, "big BIGINT, `hash` DECIMAL(20, 0), small BIGINT", "big: 18446744073709551615 hash: 18446744073709551615 small: 4294967295",
			"-1|18446744073709551615|4294967295"},
		{trip, "mode STRING, ok BOOLEAN", "mode: BUS ok: true", "BUS|TRUE"},
		{trip, "mode STRING", "mode: 9", "UNRECOGNIZED"},
		{trip, "plain INT, `first` ROW<name STRING, wait INT>, deltas ARRAY<BIGINT>",
			"plain: 1 first {name: 'a'} deltas: -1; plain: 2 first {wait: 3} deltas: [2, 3]", "2|(a, 3)|[-1, 2, 3]"},
		{trip, "named MAP<STRING, ROW<wait INT>>", "named {key: 'a' value {wait: 1}} named {key: 'b'}; named {key: 'a' value {wait: 2}}", "{a=(2), b=(0)}"},
		{trip, "card STRING", "card: 'x'; cash: 5", ""},
		{trip, "stops ARRAY<ROW<wait TINYINT>>", "stops {wait: 1} stops {wait: 300}", ` ! field stops.wait: value "300": does not fit TINYINT`},
		{reading, "n INT, unit STRING, note STRING", "id: 1", "NULL|NULL|NULL"},
		{append(withDefaults, reading...), "n INT, unit STRING, note STRING", "id: 1", "-7|METRE|none"},
		{reading, "id BIGINT", "n: 1", " ! field id: is required, but is not set"},
	} {
		table := formattest.NewTable(t, Format, c.columns, c.options...)
		formattest.Expect(t, table.Decode(wire(table, strings.Split(c.text, ";")...)).String(), c.want)
	}
}

const tripColumns = "plain INT NOT NULL, maybe INT NOT NULL, `first` ROW<name STRING NOT NULL, wait INT NOT NULL>, " +
	"stops ARRAY<ROW<name STRING NOT NULL> NOT NULL> NOT NULL, deltas ARRAY<BIGINT NOT NULL> NOT NULL, " +
	"named MAP<STRING NOT NULL, ROW<wait INT NOT NULL> NOT NULL> NOT NULL, big BIGINT NOT NULL, small INT NOT NULL, " +
	"f FLOAT NOT NULL, d DOUBLE NOT NULL, `raw` BYTES NOT NULL, ok BOOLEAN NOT NULL"

func TestMessagesSurviveACopyByTheLibraryAndAFile(t *testing.T) {
	table := formattest.NewTable(t, Format, strings.Replace(tripColumns, "INT NOT NULL>,", "INT NOT NULL> NOT NULL,", 1), append(trip, "read-default-values", "true")...)
	rows := formattest.RandomRows(rand.New(rand.NewPCG(1, 0)), table.Config.Columns, 200)
	encoder, descriptor := must(newEncoder(table.Config)), must(loadMessage(table.Config.Options))
	var copies []string
	for row := range rows.Len {
		message := dynamicpb.NewMessage(descriptor)
		must(0, proto.Unmarshal(must(encoder.Encode(nil, rows, row)), message))
		copies = append(copies, string(must(proto.MarshalOptions{Deterministic: true}.Marshal(message))))
	}
	file, _ := table.Write(t, rows)
	for _, got := range []*formattest.Result{table.Decode(copies...), table.ReadEveryWay(t, file)} {
		if want := formattest.Show(rows, 0); got.String() != want {
			t.Fatalf("got %.2000s\nwant %.2000s", got, want)
		}
	}
	formattest.Expect(t, table.ReadEveryWay(t, file[:len(file)-1]).Bad[0], "f, byte …: the file ends within a message…")
}

func TestDamagedMessagesAreRefusedWhenTheLibraryRefusesThem(t *testing.T) {
	table := formattest.NewTable(t, Format, "stops ARRAY<ROW<name STRING>>, deltas ARRAY<BIGINT>", trip...)
	whole := wire(table, "plain: 5 stops {name: 'abc' wait: 300} stops {} deltas: [1, -200] d: 1.5")
	descriptor, d, rng := must(loadMessage(table.Config.Options)), must(newDecoder(table.Config)), rand.New(rand.NewPCG(1, 0))
	out := table.Decode().Rows
	for n := range 3000 {
		message := []byte(whole[:1+n%len(whole)])
		if n >= len(whole) {
			message[rng.IntN(len(message))] = byte(rng.Uint32())
		}
		got := d.Decode(message, out, func(bad *connector.BadRecord) error { return bad })
		// The library also looks into the fields that are not used.
		if want := proto.Unmarshal(message, dynamicpb.NewMessage(descriptor)); got != nil && want == nil || n < len(whole) && (got == nil) != (want == nil) {
			t.Fatalf("%x: got %v, want %v", message, got, want)
		}
	}
	formattest.Expect(t, formattest.Show(out, 0), "NULL|NULL / [(abc)]|NULL / [(abc), ()]|NULL / [(abc), ()]|[1, -200] / …")
}

func TestSchemaMistakesAreNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"org.example.transit.TripOuterClass$Trip", "plan INT", `the message transit.Trip has no field plan; did you mean "plain"?`},
		{"transit.Trip", "stops ROW<name STRING>", "the field transit.Trip.stops is repeated message, which does not suit ROW…"},
		{"transit.Trips", "plain INT", `…no message transit.Trips; did you mean "transit.Trip"?`},
	} {
		options := option.Values{"schema-file": "testdata/trip.proto", "message-class-name": c[0]}
		formattest.ExpectError(t, Format.Check(connector.FormatConfig{Options: options, Columns: formattest.Columns(t, c[1])}), c[2])
	}
}

func TestSchemasComeFromTheRegistry(t *testing.T) {
	registry := srfake.New()
	defer registry.Close()
	plain := formattest.NewTable(t, Format, "plain INT", trip...)
	config := plain.Config
	config.Options, config.Subject = option.Values{"url": registry.URL(), trip[0]: trip[1], trip[2]: trip[3]}, "trips-value"
	message := must(must(ConfluentFormat.NewEncoder(config)).Encode(nil, plain.Decode("\x08\x07").Rows, 0))
	formattest.Expect(t, string(message), "\x00\x00\x00\x00\x01\x02\x02\x08\x07")

	config.Options, config.Scan.Columns = option.Values{"url": registry.URL()}, formattest.Columns(t, "plain INT, name STRING")
	table := formattest.Table{Format: ConfluentFormat, Config: config}
	formattest.Expect(t, table.Decode(string(message), "\x00\x00\x00\x00\x01\x00\x0a\x01a", "\x00\x00\x00\x00\x01\x02\x08").String(),
		"7|NULL / NULL|a ! the schema has no such message")
	formattest.Expect(t, types.RowOf(must(ConfluentFormat.Columns(config, nil))...).String(), "ROW<`name` STRING, `wait` INT>")
}
