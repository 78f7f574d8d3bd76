package modelfile

import "bytes"

// IsStudioSave reports whether a place file was saved by Studio, and not built from a project.
// It goes by the Selection service, which Studio always saves and no project has a use for.
func IsStudioSave(data []byte) bool {
	const marker = "Selection"
	if !bytes.HasPrefix(data, []byte(binaryMagic)) {
		return bytes.Contains(data, []byte(`<Item class="`+marker+`"`))
	}
	chunks, _ := splitChunks(newBuilder("", Decoder{}), data) // a damaged file has none
	var scratch []byte
	for _, c := range chunks {
		if c.name != "INST" {
			continue
		}
		// The class's name follows its number and the name's length.
		const nameOffset = 8
		content, _ := c.content(&scratch)
		if len(content) > nameOffset && int(content[4]) == len(marker) && bytes.HasPrefix(content[nameOffset:], []byte(marker)) {
			return true
		}
	}
	return false
}
