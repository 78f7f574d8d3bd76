package textfile

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var markedEncodings = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{"\xef\xbb\xbf", unicode.UTF8BOM},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
}

// Restyle returns text with the encoding, byte order mark and line endings
// of a file's old content. Of mixed line endings, the commoner wins,
// unless the file already holds the text.
func Restyle(old []byte, text string) []byte {
	if Decode(old) == text {
		return old
	}
	codec := encoding.Nop
	for _, marked := range markedEncodings {
		if bytes.HasPrefix(old, []byte(marked.mark)) {
			codec = marked.encoding
		}
	}
	// These codecs cannot fail: they replace what they cannot convert.
	old, _ = codec.NewDecoder().Bytes(old)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if 2*bytes.Count(old, []byte("\r\n")) > bytes.Count(old, []byte("\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	data, _ := codec.NewEncoder().Bytes([]byte(text))
	return data
}
