package modelfile

// A binary file is a header and then named chunks, each compressed by itself.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/rbxls/rbxls/internal/diag"
)

const (
	binaryMagic = "<roblox!"
	// The signature shows whether a tool has treated the file as text.
	binarySignature = "\x89\xff\r\n\x1a\n"
	fileHeaderSize  = 32
	chunkHeaderSize = 16
	endChunk        = "END"
	zstdMagic       = "\x28\xb5\x2f\xfd"
	// maxLZ4Ratio is the most that one byte of LZ4 can expand to.
	maxLZ4Ratio = 255
)

type chunk struct {
	name       string
	body       []byte
	size       int
	compressed bool
}

// splitChunks checks the framing and the limit on size, and decompresses nothing.
func splitChunks(b *builder, data []byte) ([]chunk, error) {
	if len(data) < fileHeaderSize {
		return nil, b.damaged("%v", errShort)
	}
	rest, intact := bytes.CutPrefix(data[len(binaryMagic):], []byte(binarySignature))
	if !intact {
		problem := b.damaged("a tool has changed its line endings or encoding, as if it were text")
		problem.Fix = "Restore it, and add the lines `*.rbxm binary` and `*.rbxl binary` to .gitattributes."
		return nil, problem
	}
	if binary.LittleEndian.Uint16(rest) != 0 {
		return nil, &diag.Diagnostic{File: b.file, Message: "its format is newer than this rbxls", Fix: "Update rbxls, or save the file as XML."}
	}

	var chunks []chunk
	var total uint64
	data = data[fileHeaderSize:]
	for len(data) >= chunkHeaderSize {
		name := strings.TrimRight(string(data[:4]), "\x00")
		if name == endChunk {
			return chunks, nil
		}
		packed, size := binary.LittleEndian.Uint32(data[4:]), binary.LittleEndian.Uint32(data[8:])
		total += uint64(size)
		if total > MaxSize {
			return nil, tooLarge(b.file)
		}
		length := uint64(packed)
		if packed == 0 {
			length = uint64(size)
		}
		data = data[chunkHeaderSize:]
		if length > uint64(len(data)) {
			break
		}
		chunks = append(chunks, chunk{name, data[:length], int(size), packed != 0})
		data = data[length:]
	}
	return nil, b.damaged("%v", errShort)
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(MaxSize)) // constant options cannot fail
	return decoder
})

var errCompression = errors.New("it does not decompress to its stated size")

// content returns the chunk's data, which is valid until scratch is next used.
func (c chunk) content(scratch *[]byte) ([]byte, error) {
	isZstd := bytes.HasPrefix(c.body, []byte(zstdMagic))
	switch {
	case !c.compressed:
		return c.body, nil
	case !isZstd && c.size/maxLZ4Ratio > len(c.body):
		return nil, errCompression
	}
	if cap(*scratch) < c.size {
		*scratch = make([]byte, c.size)
	}
	data := (*scratch)[:c.size:c.size]
	var n int
	var err error
	if isZstd {
		data, err = zstdDecoder().DecodeAll(c.body, data[:0])
		n = len(data)
	} else {
		n, err = lz4.UncompressBlock(c.body, data)
	}
	if err != nil || n != c.size {
		return nil, errCompression
	}
	return data, nil
}

// A chunkWriter appends chunks to a file. It compresses with LZ4, which older tools expect.
type chunkWriter struct {
	file    []byte
	lz4     lz4Block
	shared  sharedStrings
	scratch []byte
}

func (w *chunkWriter) header(classes, instances int) {
	w.file = append(w.file, binaryMagic+binarySignature+"\x00\x00"...)
	w.file = binary.LittleEndian.AppendUint32(w.file, uint32(classes))
	w.file = binary.LittleEndian.AppendUint32(w.file, uint32(instances))
	w.file = binary.LittleEndian.AppendUint64(w.file, 0)
}

// add appends the chunk that write describes.
func (w *chunkWriter) add(name string, write func(*stream)) {
	start := len(w.file)
	w.file = append(w.file, make([]byte, chunkHeaderSize)...)
	s := &stream{data: w.scratch[:0], writing: true, shared: &w.shared}
	size := 0
	s.spill = func(data []byte) []byte {
		size += len(data)
		w.file, data = w.lz4.add(w.file, data)
		return data
	}
	write(s)
	if len(s.data) > 0 {
		s.data = s.spill(s.data)
	}
	w.file = w.lz4.finish(w.file)
	w.scratch = s.data
	copy(w.file[start:], name)
	binary.LittleEndian.PutUint32(w.file[start+4:], uint32(len(w.file)-start-chunkHeaderSize))
	binary.LittleEndian.PutUint32(w.file[start+8:], uint32(size))
}

// end returns the file, closed by the one chunk that is never compressed.
func (w *chunkWriter) end() []byte {
	const closing = "</roblox>"
	var header [chunkHeaderSize]byte
	copy(header[:], endChunk)
	header[8] = byte(len(closing))
	return append(append(w.file, header[:]...), closing...)
}
