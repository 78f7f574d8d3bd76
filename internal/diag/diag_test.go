package diag

import "testing"

func TestError(t *testing.T) {
	for want, fault := range map[string]Diagnostic{
		"cause":                {Message: "cause"},
		"a.lua: cause":         {File: "a.lua", Message: "cause"},
		"a.lua:3: cause\n  Go": {File: "a.lua", Line: 3, Message: "cause", Fix: "Go"},
	} {
		if got := fault.Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDidYouMean(t *testing.T) {
	choices := []string{"Part", "Parent", "Folder", "id"}
	for word, want := range map[string]string{"part": "Part", "Parnt": "Part", "Foldre": "Folder", "ID": "id", "it": "", "Sound": "", "": ""} {
		if want != "" {
			want = `Did you mean "` + want + `"?`
		}
		if got := DidYouMean(word, choices); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
