package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rbxls/rbxls/internal/workspace"
)

// addCompletions lets a shell offer what the usage of a command, and of those
// under it, already says. A shell offers files unless it is told otherwise.
func addCompletions(command *cobra.Command) {
	_, operands, _ := strings.Cut(command.Use, " ")
	if command.ValidArgsFunction == nil && !command.HasSubCommands() {
		command.ValidArgsFunction = completionFor(strings.Trim(operands, "[]"))
	}
	describe := func(flag *pflag.Flag) {
		if operand, _ := pflag.UnquoteUsage(flag); flag.NoOptDefVal == "" {
			_ = command.RegisterFlagCompletionFunc(flag.Name, completionFor(operand)) // one that has its own keeps it
		}
	}
	command.Flags().VisitAll(describe)
	command.PersistentFlags().VisitAll(describe)
	for _, child := range command.Commands() {
		addCompletions(child)
	}
}

func completionFor(operand string) cobra.CompletionFunc {
	switch {
	case operand == "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	case strings.Contains(operand, "FILE"), strings.Contains(operand, "PATH"), strings.Contains(operand, "PROJECT"):
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case strings.Contains(operand, "|") && operand == strings.ToLower(operand):
		return cobra.FixedCompletions(strings.Split(operand, "|"), cobra.ShellCompDirectiveNoFileComp)
	}
	return cobra.NoFileCompletions
}

// completeScenarios offers names for the end of a list such as "Saving,Sh".
func completeScenarios(command *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	ws, err := workspace.Open(workspace.Options{Project: command.Flag("project").Value.String()})
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	scenarios, _ := ws.Scenarios(workspace.AllScenarios) // a shell has nowhere to show an error
	before := typed[:strings.LastIndex(typed, ",")+1]
	for _, s := range scenarios {
		names = append(names, before+s.Name)
	}
	return append(names, before+workspace.AllScenarios), cobra.ShellCompDirectiveNoFileComp
}
