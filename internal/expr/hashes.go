package expr

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"math"

	"github.com/runnel-sql/runnel/types"
	"github.com/runnel-sql/runnel/vector"
)

func hashFunctions() []*Function {
	return []*Function{
		digestFunction("MD5", md5.New, "90015098"),
		digestFunction("SHA1", sha1.New, "a9993e36"),
		digestFunction("SHA224", sha256.New224, "23097d22"),
		digestFunction("SHA256", sha256.New, "ba7816bf"),
		digestFunction("SHA384", sha512.New384, "cb00753f"),
		digestFunction("SHA512", sha512.New, "ddaf35a1"),
		{
			Name: "SHA2", Doc: "The SHA-2 digest of 224, 256, 384 or 512 bits.", Example: "LEFT(SHA2('abc', 256), 8)", Gives: "ba7816bf",
			Overloads: []Overload{{Params: "text STRING, bits INTEGER", CanFail: true, Returns: returns(types.Sized(types.Varchar, 128)), Build: sha2}},
		},
		{
			Name: "HASH_CODE", Doc: "Java's hash code of a value; for a string, without its sign.", Example: "HASH_CODE('abc')", Gives: "96354",
			Overloads: []Overload{{Params: "value STRING|INTEGER|APPROXIMATE|BOOLEAN", Returns: returns(intType), Build: always(mapRows, hashCode)}},
		},
		{
			Name: "UUID", Doc: "A random UUID of version 4.", Example: "CHAR_LENGTH(UUID())", Gives: "36",
			Overloads: []Overload{{Volatile: true, Returns: returns(types.Sized(types.Char, 36)), Build: always(textRows, randomUUID)}},
		},
	}
}

func digestFunction(name string, newHash func() hash.Hash, start string) *Function {
	return &Function{
		Name: name, Doc: "The " + name + " digest, in hexadecimal.", Example: "LEFT(" + name + "('abc'), 8)", Gives: start,
		Overloads: []Overload{{
			Params:  "text STRING",
			Returns: func(*Site) (types.Type, error) { return types.Sized(types.Char, 2*newHash().Size()), nil },
			Build:   func(*Site) (Kernel, error) { return textRows((&digester{hash: newHash()}).row), nil },
		}},
	}
}

type digester struct {
	hash hash.Hash
	sum  []byte
}

func (d *digester) row(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
	d.hash.Reset()
	d.hash.Write(args[0].Bytes(i))
	d.sum = d.hash.Sum(d.sum[:0])
	return hex.AppendEncode(dst, d.sum), nil
}

func sha2(*Site) (Kernel, error) {
	digesters := []digester{{hash: sha256.New224()}, {hash: sha256.New()}, {hash: sha512.New384()}, {hash: sha512.New()}}
	return textRows(func(dst []byte, args []*vector.Vector, i int) ([]byte, error) {
		for at := range digesters {
			if d := &digesters[at]; int64(8*d.hash.Size()) == args[1].Ints[i] {
				return d.row(dst, args, i)
			}
		}
		return nil, fmt.Errorf("SHA-2 has 224, 256, 384 or 512 bits, not %d", args[1].Ints[i])
	}), nil
}

func hashCode(args []*vector.Vector, i int) (int64, error) {
	code := javaHashCode(args[0], i)
	if code < 0 && args[0].Layout == vector.Strings {
		code = -code
	}
	return int64(code), nil
}

// javaHashCode is Java's hash of a string, boolean, integer or floating-point number.
func javaHashCode(v *vector.Vector, i int) int32 {
	folded := func(bits uint64) int32 { return int32(bits ^ bits>>32) }
	switch kind := v.Type.Kind; {
	case kind.IsText():
		return javaHash(v.Bytes(i))
	case kind == types.Boolean:
		return int32(1237 - 6*count(v.Bools[i]))
	case kind == types.Float:
		return int32(math.Float32bits(float32(v.Floats[i])))
	case kind == types.Double:
		return folded(math.Float64bits(v.Floats[i]))
	case kind == types.BigInt:
		return folded(uint64(v.Ints[i]))
	}
	return int32(v.Ints[i])
}

func randomUUID(dst []byte, _ []*vector.Vector, _ int) ([]byte, error) {
	var id [16]byte
	_, err := rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80
	dst = hex.AppendEncode(dst, id[:4])
	for _, group := range [][]byte{id[4:6], id[6:8], id[8:10], id[10:]} {
		dst = hex.AppendEncode(append(dst, '-'), group)
	}
	return dst, err
}
