package expr

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/runnel-sql/runnel/vector"
)

func encodingFunctions() []*Function {
	return slices.Concat([]*Function{{
		Name: "TO_BASE64", Doc: "Encodes as Base64.", Example: "TO_BASE64('hi')", Gives: "aGk=",
		Overloads: []Overload{{Params: "value STRING|BYTES", Returns: returns(stringType), Build: always(textRows, toBase64)}},
	}, {
		Name: "FROM_BASE64", Doc: "Decodes Base64, with or without padding.", Example: "FROM_BASE64('aGk=')", Gives: "hi",
		Overloads: []Overload{{Params: "text STRING|BYTES", CanFail: true, Returns: returns(stringType), Build: always(textRows, fromBase64)}},
	}, {
		Name: "BIN", Doc: "The binary digits of an integer's 64 bits.", Example: "BIN(12)", Gives: "1100",
		Overloads: []Overload{{Params: "value INTEGER", Returns: returns(stringType), Build: always(textRows, digitsInBase(2))}},
	}, {
		Name: "HEX", Doc: "The hexadecimal digits of an integer's 64 bits, or of a string's bytes.", Example: "HEX(255)", Gives: "FF",
		Overloads: []Overload{
			{Params: "value INTEGER", Returns: returns(stringType), Build: always(textRows, digitsInBase(16))},
			{Params: "text STRING", Returns: returns(stringType), Build: always(textRows, hexOfText)},
		},
	}, {
		Name: "UNHEX", Doc: "The bytes that hexadecimal digits spell, or NULL. Of an odd number of digits, the first counts as a zero byte.",
		Example: "DECODE(UNHEX('6869'), 'UTF-8')", Gives: "hi",
		Overloads: []Overload{{Params: "digits STRING", Nulls: MayBeNull, Returns: returns(bytesType), Build: always(textRows, unhex)}},
	}, {
		Name: "ENCODE", Doc: "The bytes of a string in a character set, such as UTF-16LE or ISO-8859-1, with `?` for what that lacks.",
		Example: "TO_BASE64(ENCODE('é', 'ISO-8859-1'))", Gives: "6Q==",
		Overloads: []Overload{{Params: "text STRING, charset STRING", CanFail: true, Returns: returns(bytesType), Build: transcoding(encodeText)}},
	}, {
		Name: "DECODE", Doc: "The string that bytes spell in a character set.", Example: "DECODE(x'00E9', 'UTF-16BE')", Gives: "é",
		Overloads: []Overload{{Params: "bytes BYTES, charset STRING", CanFail: true, Returns: returns(stringType), Build: transcoding(decodeText)}},
	}}, hashFunctions())
}

func toBase64(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	return base64.StdEncoding.AppendEncode(dst, args[0].Bytes(i)), nil
}

func fromBase64(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	return base64.RawStdEncoding.AppendDecode(dst, bytes.TrimRight(args[0].Bytes(i), "="))
}

func digitsInBase(base int) func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	return func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		var buffer [64]byte
		digits := strconv.AppendUint(buffer[:0], uint64(args[0].Ints[i]), base)
		dst, _ = flipLetters(dst, digits, len(digits), 'a')
		return dst, nil
	}
}

func appendUpperHex(dst []byte, b byte) []byte {
	const digits = "0123456789ABCDEF"
	return append(dst, digits[b>>4], digits[b&15])
}

func hexOfText(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	for _, b := range args[0].Bytes(i) {
		dst = appendUpperHex(dst, b)
	}
	return dst, nil
}

func unhex(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	digits := args[0].Bytes(i)
	if len(digits)%2 == 1 {
		if strings.IndexByte("0123456789abcdefABCDEF", digits[0]) < 0 {
			return nil, errNull
		}
		dst, digits = append(dst, 0), digits[1:]
	}
	dst, err := hex.AppendDecode(dst, digits)
	if err != nil {
		return nil, errNull
	}
	return dst, nil
}

type charset struct {
	encoder *encoding.Encoder
	decoder *encoding.Decoder
}

func findCharset(name string) (charset, error) {
	javaNames := map[string]string{"UTF8": "UTF-8", "UTF16": "UTF-16", "ASCII": "US-ASCII", "CP1252": "windows-1252"}
	if registered, ok := javaNames[strings.ToUpper(name)]; ok {
		name = registered
	}
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return charset{}, fmt.Errorf("no character set %q; use a name such as UTF-8, UTF-16LE or ISO-8859-1", name)
	}
	return charset{found.NewEncoder(), found.NewDecoder()}, nil
}

func transcoding(convert func(charset, []byte) ([]byte, error)) Builder {
	return func(s *Site) (Kernel, error) {
		charsets, err := prepare(s, 1, findCharset)
		return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
			set, err := charsets.get(args[1].Bytes(i))
			if err != nil || args[0].Spans[i].Len() == 0 {
				return dst, err
			}
			converted, err := convert(set, args[0].Bytes(i))
			return append(dst, converted...), err
		}), err
	}
}

func encodeText(set charset, text []byte) ([]byte, error) {
	if encoded, err := set.encoder.Bytes(text); err == nil {
		return encoded, nil
	}
	return set.encoder.Bytes(bytes.Map(func(r rune) rune {
		if _, err := set.encoder.String(string(r)); err != nil {
			return '?'
		}
		return r
	}, text))
}

func decodeText(set charset, encoded []byte) ([]byte, error) { return set.decoder.Bytes(encoded) }
