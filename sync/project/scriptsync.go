package project

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rbxls/rbxls/internal/diag"
	"github.com/rbxls/rbxls/internal/roblox/packages"
)

// scriptSyncNames are the endings that Studio's Script Sync has and Rojo lacks, with what gives the same class here.
var scriptSyncNames = []struct{ ending, class, ours, format string }{
	{".local", "LocalScript", ".client", "legacyClientScript"},
	{".legacy", "Script", ".server", "legacyServerScript"},
}

// warnOfScriptSyncName warns of a module that was probably meant to run by itself. A sync rule settles what it is.
func (l *loader) warnOfScriptSyncName(s scope, file source) {
	for _, name := range scriptSyncNames {
		stem, found := strings.CutSuffix(file.name, name.ending)
		if !found || file.format != "moduleScript" || packages.InFolder(file.path) ||
			slices.ContainsFunc(s.sync, func(rule syncRule) bool { return rule.applies(&l.files, file.path) }) {
			continue
		}
		extension := path.Ext(file.path)
		fix := "Rename it to " + stem + name.ours + extension
		if stem != "init" { // sync rules make no init file
			suffix := name.ending + extension
			fix += fmt.Sprintf(`, or add {"pattern": "*%s", "use": %q, "suffix": %q} to "syncRules"`, suffix, name.format, suffix)
		}
		l.warn(&diag.Diagnostic{
			File:    file.path,
			Message: fmt.Sprintf("this is a ModuleScript here, and does not run by itself. Only Studio's Script Sync reads %s as a %s.", name.ending+extension, name.class),
			Fix:     fix + `. If it is a module, give it a sync rule with "use": "moduleScript".`,
		})
	}
}
