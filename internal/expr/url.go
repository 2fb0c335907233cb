package expr

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"unicode/utf8"

	"github.com/runnel-sql/runnel/vector"
)

func urlFunctions() []*Function {
	return []*Function{{
		Name:    "PARSE_URL",
		Doc:     "The PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY or REF of a URL, or the value of a key in its QUERY. NULL unless the protocol is http, https, ftp, file, mailto or jar.",
		Example: "PARSE_URL('https://example.org/a?id=7', 'QUERY', 'id')", Gives: "7",
		Overloads: []Overload{{Params: "url STRING, part STRING [, key STRING]", Nulls: MayBeNull, Returns: returns(stringType), Build: always(textRows, parseURL)}},
	}, {
		Name: "URL_ENCODE", Doc: "Encodes a string as an HTML form does.", Example: "URL_ENCODE('a b/ü')", Gives: "a+b%2F%C3%BC",
		Overloads: []Overload{{Params: "text STRING", Nulls: MayBeNull, Returns: returns(stringType), Build: always(textRows, urlEncode)}},
	}, {
		Name: "URL_DECODE", Doc: "Undoes URL_ENCODE. A broken escape gives NULL.", Example: "URL_DECODE('a+b%2F')", Gives: "a b/",
		Overloads: []Overload{{Params: "text STRING", Nulls: MayBeNull, Returns: returns(stringType), Build: always(textRows, urlDecode)}},
	}}
}

// urlParts is a URL as java.net.URL divides it, which unlike package net/url accepts almost any
// character and decodes none. A part that is absent is nil.
type urlParts struct {
	protocol, authority, userInfo, host, file, path, query, ref []byte
}

func splitURL(text []byte) (u urlParts, ok bool) {
	text = bytes.TrimFunc(text, func(r rune) bool { return r <= ' ' })
	scheme, rest, ok := bytes.Cut(text, []byte(":"))
	if bytes.EqualFold(scheme, []byte("url")) {
		scheme, rest, ok = bytes.Cut(rest, []byte(":"))
	}
	if u.protocol = knownProtocol(scheme); !ok || u.protocol == nil {
		return u, false
	}
	u.file, u.ref, _ = bytes.Cut(rest, []byte("#"))
	u.host = u.file[:0]
	if after, has := bytes.CutPrefix(u.file, []byte("//")); has && !bytes.HasPrefix(after, []byte("//")) {
		end := bytes.IndexAny(after, "/?")
		if end < 0 {
			end = len(after)
		}
		u.authority, u.file = after[:end], after[end:]
		ok = u.splitAuthority()
	}
	u.path, u.query, _ = bytes.Cut(u.file, []byte("?"))
	return u, ok
}

var urlProtocols = [][]byte{[]byte("https"), []byte("http"), []byte("ftp"), []byte("file"), []byte("mailto"), []byte("jar")}

func knownProtocol(scheme []byte) []byte {
	for _, protocol := range urlProtocols {
		if bytes.EqualFold(scheme, protocol) {
			return protocol
		}
	}
	return nil
}

func (u *urlParts) splitAuthority() bool {
	address := u.authority
	if user, after, has := bytes.Cut(address, []byte("@")); has {
		if bytes.IndexByte(after, '@') >= 0 {
			return true
		}
		u.userInfo, address = user, after
	}
	bracketed := 0
	if bytes.HasPrefix(address, []byte("[")) {
		if bracketed = bytes.IndexByte(address, ']'); bracketed < 0 {
			return false
		}
	}
	name, port, _ := bytes.Cut(address[bracketed:], []byte(":"))
	if u.host = address[:bracketed+len(name)]; len(port) == 0 {
		return true
	}
	number, err := strconv.ParseInt(string(port), 10, 32)
	return err == nil && number >= -1
}

func (u *urlParts) part(name []byte) []byte {
	switch string(name) {
	case "PROTOCOL":
		return u.protocol
	case "AUTHORITY":
		return u.authority
	case "USERINFO":
		return u.userInfo
	case "HOST":
		return u.host
	case "FILE":
		return u.file
	case "PATH":
		return u.path
	case "QUERY":
		return u.query
	case "REF":
		return u.ref
	}
	return nil
}

func parseURL(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	u, ok := splitURL(args[0].Bytes(i))
	part := u.part(args[1].Bytes(i))
	if len(args) > 2 {
		ok = ok && string(args[1].Bytes(i)) == "QUERY"
		part = queryValue(u.query, args[2].Bytes(i))
	}
	if !ok || part == nil {
		return nil, errNull
	}
	return append(dst, part...), nil
}

func queryValue(query, key []byte) []byte {
	for pair := range bytes.SplitSeq(query, []byte("&")) {
		if rest, ok := bytes.CutPrefix(pair, key); ok && len(rest) > 0 && rest[0] == '=' {
			return rest[1:]
		}
	}
	return nil
}

func urlEncode(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	for _, b := range args[0].Bytes(i) {
		switch {
		case (b|0x20)-'a' < 26, b-'0' < 10, b == '.', b == '-', b == '*', b == '_':
			dst = append(dst, b)
		case b == ' ':
			dst = append(dst, '+')
		default:
			dst = appendUpperHex(append(dst, '%'), b)
		}
	}
	return dst, nil
}

func urlDecode(dst []byte, args []*vector.Vector, i int) (_ []byte, err error) {
	start, text := len(dst), args[0].Bytes(i)
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '+':
			dst = append(dst, ' ')
		case '%':
			if at += 2; at >= len(text) {
				return nil, errNull
			}
			if dst, err = hex.AppendDecode(dst, text[at-1:at+1]); err != nil {
				return nil, errNull
			}
		default:
			dst = append(dst, text[at])
		}
	}
	return mendUTF8(dst, start), nil
}

// mendUTF8 replaces each byte from start on that is not part of a character by U+FFFD.
func mendUTF8(text []byte, start int) []byte {
	if utf8.Valid(text[start:]) {
		return text
	}
	return append(text[:start], string(bytes.Runes(text[start:]))...)
}
