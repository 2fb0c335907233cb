package chunked_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/runnel-sql/runnel/connector"
	"github.com/runnel-sql/runnel/internal/format/chunked"
	"github.com/runnel-sql/runnel/internal/format/formattest"
	"github.com/runnel-sql/runnel/internal/format/raw"
	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func TestResumingChecksWhatWasRead(t *testing.T) {
	table := formattest.NewTable(t, raw.Format, "line STRING")
	afterA := table.Read(t, formattest.NewFile("a\nb\n"), 2, nil).Stops[0].Position
	for text, want := range map[string]string{
		"a\nmended\n\xff": "mended ! f:3: …",
		"A\nb\n":          " ! f has changed within the 2 bytes…--fresh…",
		"a":               " ! f has changed…",
	} {
		formattest.Expect(t, table.Read(t, formattest.NewFile(text), 0, afterA).String(), want)
	}
	formattest.ExpectError(t, table.Read(t, formattest.NewFile("a\n"), 0, []byte{9}).Err, "…another format or version…")
}

// stream is a file that can only be read forwards, as a compressed one, and ends in an error.
type stream struct {
	formattest.File
	next int64
	end  error
}

func (*stream) Size() int64 { return -1 }

func (s *stream) ReadAt(p []byte, offset int64) (int, error) {
	if offset != s.next {
		return 0, io.ErrNoProgress
	}
	n, err := s.File.ReadAt(p, offset)
	if s.next += int64(n); err != nil {
		err = s.end
	}
	return n, err
}

func TestCompressedFilesAreReadOnce(t *testing.T) {
	table := formattest.NewTable(t, raw.Format, "line STRING")
	text := strings.Repeat("0123456789\n", 60000) + "\xff\n"
	got := table.Read(t, &stream{File: formattest.NewFile(text), end: io.EOF}, 0, nil)
	rest := table.Read(t, &stream{File: formattest.NewFile(text), end: io.EOF}, 0, got.Stops[0].Position)
	formattest.Expect(t, strings.Join(slices.Concat(got.Bad, rest.Bad), "\n"), "f:60001: …\nf:60001: …")

	cutShort := table.Read(t, &stream{File: formattest.NewFile(text), end: io.ErrUnexpectedEOF}, 0, nil)
	formattest.ExpectError(t, cutShort.Err, "read f: unexpected EOF")
}

func TestChunksDecodeInAnyOrder(t *testing.T) {
	table := formattest.NewTable(t, raw.Format, "line STRING")
	file := formattest.NewFile("\ufeff" + strings.Repeat(strings.Repeat("line\n", 59999)+"\xff\n", 3))
	files, _ := raw.Format.NewFileDecoder(table.Config)
	reader, err := files.Open(file, nil)
	var chunks []connector.Chunk
	for err == nil {
		var chunk connector.Chunk
		if chunk, err = reader.Read(t.Context()); err == nil {
			chunks = append(chunks, chunk)
		}
	}
	var places []string
	var size int64
	for _, chunk := range slices.Backward(chunks) {
		for more := true; more; {
			more, _ = chunk.Decode(vector.NewBatch(types.TypesOf(table.Config.Columns)), func(bad *connector.BadRecord) error {
				places = append(places, bad.Place)
				return nil
			})
		}
		size += chunk.Size()
	}
	if formattest.Expect(t, strings.Join(places, " "), "f:180000 f:120000 f:60000"); size != file.Size() {
		t.Errorf("the chunks cover %d bytes of %d", size, file.Size())
	}
}

func TestRecordSizeLimit(t *testing.T) {
	table := formattest.NewTable(t, raw.Format, "line STRING").Using(t, "")
	got := table.Read(t, formattest.NewFile("a\n"+strings.Repeat("x", chunked.MaxRecordBytes+1<<20)), 0, nil)
	formattest.ExpectError(t, got.Err, "f:2: the record that starts here is longer than 64 MiB…")
}
