package core

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"hash"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/rbxls/rbxls/internal/luau/vm"
	"github.com/rbxls/rbxls/internal/sim/engine"
	"github.com/rbxls/rbxls/internal/sim/member"
)

var hashAlgorithms = map[string]func() hash.Hash{"Md5": md5.New, "Sha1": sha1.New, "Sha256": sha256.New}

const maxDecompressedSize = 1 << 30

var (
	// A single segment always states its size, which Roblox needs to decompress it.
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithSingleSegment(true), zstd.WithZeroFrames(true)) // constant options cannot fail
		return encoder
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(maxDecompressedSize)) // constant options cannot fail
		return decoder
	})
)

func defineEncoding(c *engine.Catalog) {
	const someHashes = "Blake2b and Blake3 are unsupported"
	c.Define("EncodingService", engine.Model{Members: engine.Members{
		"ComputeStringHash": member.Limited(member.Query(func(c engine.Call) any { return string(computeHash(c, []byte(c.Text(1)))) }), someHashes),
		"ComputeBufferHash": member.Limited(member.Query(func(c engine.Call) any { return c.World.VM.NewBufferOf(computeHash(c, bufferArg(c))) }), someHashes),

		"Base64Encode": member.Query(base64Encode),
		"Base64Decode": member.Query(base64Decode),

		"CompressBuffer":            member.Limited(member.Query(compressBuffer), "the level is ignored, and the bytes differ from Roblox's"),
		"DecompressBuffer":          member.Query(decompressBuffer),
		"GetDecompressedBufferSize": member.Query(decompressedBufferSize),
	}})
}

// bufferArg returns the bytes of the first argument.
func bufferArg(c engine.Call) []byte {
	buffer := c.Required(1).AsBuffer()
	if buffer == nil {
		c.FailArgument(1, "Unable to cast %s to buffer", c.World.VM.TypeName(c.Arg(1)))
	}
	return buffer.Bytes
}

func computeHash(c engine.Call, data []byte) []byte {
	algorithm := member.ItemArg(c, 2, "HashAlgorithm", "")
	if hashAlgorithms[algorithm] == nil {
		c.World.Unsupported("Enum.HashAlgorithm." + algorithm)
	}
	hasher := hashAlgorithms[algorithm]()
	hasher.Write(data)
	return hasher.Sum(nil)
}

func base64Encode(c engine.Call) any {
	data := bufferArg(c)
	encoded := c.World.VM.NewBuffer(base64.StdEncoding.EncodedLen(len(data)))
	base64.StdEncoding.Encode(encoded.Bytes, data)
	return encoded.Value()
}

func base64Decode(c engine.Call) any {
	data, err := base64.StdEncoding.AppendDecode(nil, bufferArg(c))
	if err != nil {
		c.World.Fail("The input is not valid Base64 data")
	}
	return c.World.VM.NewBufferOf(data)
}

// compressedArg returns the buffer of a method whose second argument is the algorithm, of which there is only Zstd.
func compressedArg(c engine.Call) []byte {
	member.ItemArg(c, 2, "CompressionAlgorithm", "")
	return bufferArg(c)
}

func compressBuffer(c engine.Call) any {
	const minLevel, maxLevel = -7, 22
	data := compressedArg(c)
	if level := member.IntOr(c, 3, 1); level < minLevel || level > maxLevel {
		c.FailArgument(3, "The compression level must be from %d to %d", minLevel, maxLevel)
	}
	return c.World.VM.NewBufferOf(Compress(data))
}

// Compress returns data in Zstandard's format.
func Compress(data []byte) []byte { return zstdEncoder().EncodeAll(data, nil) }

func decompressBuffer(c engine.Call) any {
	buffer, ok := decompress(c.World, compressedArg(c))
	if !ok {
		c.World.Fail("The input is not valid compressed data")
	}
	return buffer
}

func decompressedBufferSize(c engine.Call) any {
	if size, ok := decompressedSize(compressedArg(c)); ok {
		return size
	}
	return nil
}

func decompressedSize(compressed []byte) (size int, ok bool) {
	var header zstd.Header
	if header.Decode(compressed) != nil || !header.HasFCS || header.FrameContentSize > maxDecompressedSize {
		return 0, false
	}
	return int(header.FrameContentSize), true
}

func decompress(w *engine.World, compressed []byte) (buffer vm.Value, ok bool) {
	size, ok := decompressedSize(compressed)
	if !ok {
		return vm.Nil, false
	}
	made := w.VM.NewBuffer(size)
	data, err := zstdDecoder().DecodeAll(compressed, made.Bytes[:0])
	copy(made.Bytes, data)
	return made.Value(), err == nil && len(data) == size
}
