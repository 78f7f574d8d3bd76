package project

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rbxls/rbxls/internal/textfile"
)

func TestEveryEncodingGivesOneTree(t *testing.T) {
	clean := disk{
		mainFile:           "{\n// é\n\"tree\": {\"$path\": \"src\"},\n}\n",
		"src/a.luau":       "-- é😀\nreturn [[\n]]\n",
		"src/a.meta.json":  "{\n\"attributes\": {\"é\": 1}\n}",
		"src/b.json":       "[\n\"é\"]",
		"src/c.model.json": "{\n\"className\": \"Folder\"}",
		"src/d.toml":       "a = '''\né\n'''\n",
		"src/e.yaml":       "a: |\n  é\n  b\n",
		"src/f.csv":        "Key,fr\nk,\"é\ne\"\n",
		"src/g.txt":        "é\ne\n",
	}
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	want := clean.load(t)
	for name, save := range map[string]func(string) string{
		"BOM":      func(text string) string { return "\ufeff" + text },
		"CRLF":     strings.NewReplacer("\n", "\r\n").Replace,
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			saved := disk{}
			for file, text := range clean {
				saved[file] = save(text)
			}
			expect(t, saved.load(t), want)
		})
	}
}

func TestTextThatIsNotUTF8(t *testing.T) {
	disk{"src/a.lua": "-- fine\n-- caf\xe9\n"}.refuse(t, "src/a.lua:2: this line is not valid UTF-8")
	for _, text := range []string{"", "a", "\xff", "caf\xe9"} {
		expect(t, textfile.Decode([]byte(text)), text)
	}
}

func TestOverlay(t *testing.T) {
	file := disk{"src/a.luau": "saved", "src/dir/b.luau": ""}.write(t)
	project, err := Load(file, Options{Overlay: map[string]string{
		filepath.Join(filepath.Dir(file), "src", "a.luau"): "un\r\nsaved",
		mainFile:                `{"tree": {"$path": "src", "Extra": {"$path": "extra"}}}`,
		"src/dir/init.luau":     "",
		"src/new/deep/c.luau":   "",
		"src/new/deep/d.txt":    "",
		"extra/e.server.luau":   "",
		"../elsewhere/far.luau": "",
	}})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, outline(project.Root), "game:Folder(a:ModuleScript dir:ModuleScript(b:ModuleScript) "+
		"new:Folder(deep:Folder(c:ModuleScript d:StringValue)) Extra:Folder(e:Script))")
	expect(t, project.Root.Child("a").Source(), "un\nsaved")
}

func TestOversizedFile(t *testing.T) {
	file := disk{"src/big.txt": ""}.write(t)
	if err := os.Truncate(filepath.Join(filepath.Dir(file), "src", "big.txt"), maxFileSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(file, Options{}); err == nil || !strings.HasPrefix(err.Error(), "src/big.txt: the file is larger than the limit of 32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestOverlayReachesAFileByAnyOfItsPaths(t *testing.T) {
	file := disk{
		"src/dir": "-> ../real", "src/file.luau": "-> ../real/other.lua", "alias": "-> src",
		"real/a.luau": "saved", "real/other.lua": "saved", "src/b.luau": "saved",
	}.write(t)
	project, err := Load(file, Options{Overlay: map[string]string{
		"real/a.luau": "a", "real/other.lua": "other", "real/new/c.luau": "c", "alias/b.luau": "b",
	}})
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"dir.a": "a", "dir.other": "other", "file": "other", "dir.new.c": "c", "b": "b"} {
		expect(t, project.Root.Find(strings.Split(path, ".")...).Source(), want)
	}
}
