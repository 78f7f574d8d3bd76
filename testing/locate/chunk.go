package locate

import (
	"slices"
	"strings"
)

const (
	// chunkLimit is the most bytes of a chunk name that Luau shows.
	chunkLimit = 255
	// copyGrowth bounds how much longer a name gets when its script is copied into a player.
	copyGrowth = 128

	// loadstring wraps the name that it is given in these.
	stringChunkOpen  = `[string "`
	stringChunkClose = `"]`
)

// resolve returns every script that a chunk name may mean.
func (x *index) resolve(chunk string) []*script {
	if x.whole != nil && x.byFullName[chunk] == nil {
		x = x.whole()
	}
	if len(chunk) > mentionWindow {
		return x.byFullName[chunk] // guesses take time that grows with the square of its length
	}
	if inner, ok := strings.CutPrefix(chunk, stringChunkOpen); ok {
		chunk = strings.TrimSuffix(inner, stringChunkClose)
		if head, cut := strings.CutSuffix(chunk, "..."); cut {
			return x.beginningWith(head)
		}
	}
	if tail, cut := strings.CutPrefix(chunk, "..."); cut {
		return x.endingWith(tail)
	}
	// A cut can split a character, which JSON then replaces, so the length is not exact.
	if len(chunk) >= chunkLimit && (len(chunk) == chunkLimit || strings.HasSuffix(chunk, "\uFFFD")) {
		return x.beginningWith(chunk)
	}
	if scripts := x.byFullName[chunk]; scripts != nil {
		return scripts
	}
	var scripts []*script
	for _, name := range editNames(chunk) {
		scripts = append(scripts, x.byFullName[name]...)
	}
	if scripts == nil {
		return x.clonesOf(chunk)
	}
	return scripts
}

var (
	inPlayer = pattern(`^Players\..+?\.(PlayerScripts|PlayerGui|Backpack|StarterGear)\.(.+)$`)
	inPlugin = pattern(`^(?:cloud_\d+|user_.+?\.(?:rbxmx?|luau?))\.(.+)$`)

	starterFolders = map[string]string{
		"PlayerScripts": "StarterPlayer.StarterPlayerScripts.",
		"PlayerGui":     "StarterGui.",
		"Backpack":      "StarterPack.",
		"StarterGear":   "StarterPack.",
	}
	characterFolders = []string{"StarterPlayer.StarterCharacterScripts.", "StarterPlayer.StarterCharacter.", "StarterPack."}
)

// editNames returns the names that a running script may have had in the
// project, before Roblox copied it into a player or loaded it as a plugin.
func editNames(chunk string) []string {
	if name, ok := strings.CutPrefix(chunk, "game."); ok {
		return append(editNames(name), name)
	}
	if match := inPlayer().FindStringSubmatch(chunk); match != nil {
		return []string{starterFolders[match[1]] + match[2]}
	}
	if match := inPlugin().FindStringSubmatch(chunk); match != nil {
		// A plugin's project is a model, and models are mounted in ReplicatedStorage.
		return []string{match[1], "ReplicatedStorage." + match[1]}
	}
	var names []string
	if inWorkspace, ok := strings.CutPrefix(chunk, "Workspace."); ok {
		if _, inCharacter, ok := strings.Cut(inWorkspace, "."); ok {
			for _, folder := range characterFolders {
				names = append(names, folder+inCharacter)
			}
		}
	}
	return names
}

// clonesOf finds a script that the game itself cloned into a player or the
// world, such as a tool kept in ServerStorage. Its parent's name must match as
// well as its own, since a bare "Script" could be anything.
func (x *index) clonesOf(chunk string) []*script {
	if !strings.HasPrefix(chunk, "Players.") && !strings.HasPrefix(chunk, "Workspace.") {
		return nil
	}
	var scripts []*script
	for _, tail, ok := strings.Cut(chunk, "."); ok; _, tail, ok = strings.Cut(tail, ".") {
		scripts = append(scripts, x.byTail[tail]...)
	}
	return scripts
}

// beginningWith finds the scripts whose name lost its end.
func (x *index) beginningWith(head string) []*script {
	head = strings.TrimRight(head, "\uFFFD")
	heads := append(editNames(head), head)
	return x.longWhere(func(name string) bool {
		return slices.ContainsFunc(heads, func(h string) bool { return strings.HasPrefix(name, h) })
	})
}

// endingWith finds the scripts whose name lost its beginning.
func (x *index) endingWith(tail string) []*script {
	if len(tail) < chunkLimit-len("...") {
		return nil
	}
	tail = strings.TrimLeft(tail, "\uFFFD")
	folders := append([]string{starterFolders["PlayerScripts"], starterFolders["PlayerGui"]}, characterFolders...)
	return x.longWhere(func(name string) bool {
		// The cut may fall inside the part of the name that a copy changes.
		return strings.HasSuffix(name, tail) || slices.ContainsFunc(folders, func(folder string) bool {
			kept, copied := strings.CutPrefix(name, folder)
			return copied && strings.HasSuffix(tail, "."+kept)
		})
	})
}

func (x *index) longWhere(matches func(fullName string) bool) []*script {
	var scripts []*script
	for _, s := range x.long {
		if matches(s.fullName) {
			scripts = append(scripts, s)
		}
	}
	return scripts
}
