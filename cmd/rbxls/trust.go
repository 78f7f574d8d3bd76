package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rbxls/rbxls/internal/home"
	"github.com/rbxls/rbxls/internal/paths"
	"github.com/rbxls/rbxls/internal/trust"
	"github.com/rbxls/rbxls/internal/workspace"
	"github.com/rbxls/rbxls/testing/report"
)

func trustCommand() *cobra.Command {
	var (
		project string
		revoke  bool
		kinds   []string
		help    strings.Builder
	)
	for _, k := range trust.Kinds {
		kinds = append(kinds, string(k.Kind))
		fmt.Fprintf(&help, "\n  %-10s %s", k.Kind, k.Allows)
	}
	command := &cobra.Command{
		Use:   "trust [KIND [SUBJECT]]",
		Short: "Show or change what this project may do outside its repository",
		Long: "List what you have let this project do, or let it do more. With no SUBJECT, the consent covers every subject.\n" +
			"In CI, list the kinds in " + trust.Variable + " instead. The kinds:\n" + help.String(),
		Example: `  rbxls trust
  rbxls trust write ../shared
  rbxls trust live-game 1234567
  rbxls trust --revoke write`,
		Args:      cobra.MaximumNArgs(2),
		ValidArgs: kinds,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 && !slices.Contains(kinds, args[0]) {
				return misuse(command, fmt.Sprintf("%q is not a kind of consent. The kinds are %s", args[0], strings.Join(kinds, ", ")))
			}
			ws, err := workspace.Open(workspace.Options{Project: project, TolerateBrokenSettings: true})
			if err != nil {
				return err
			}
			kind, subject, err := parseConsent(args)
			if err != nil {
				return err
			}
			if err := changeConsents(ws.Trust(), kind, subject, revoke); err != nil {
				return err
			}
			return listConsents(ws.Trust())
		},
	}
	command.Flags().SortFlags = false
	command.Flags().BoolVar(&revoke, "revoke", false, "remove the consent; with no KIND, remove all of this project's")
	command.Flags().StringVar(&project, "project", "", "the Rojo project's `FILE|DIR` (default: the nearest at or above this folder)")
	return command
}

func parseConsent(args []string) (kind trust.Kind, subject string, err error) {
	if len(args) > 0 {
		kind = trust.Kind(args[0])
	}
	if len(args) < 2 {
		return kind, "", nil
	}
	if !kind.TakesPath() {
		return kind, args[1], kind.CheckSubject(args[1])
	}
	dir, err := filepath.Abs(".")
	if err != nil {
		return "", "", err
	}
	subject = args[1]
	if !filepath.IsAbs(subject) {
		subject = filepath.Join(paths.Real(dir), subject) // ".." leads where it does in the project file
	}
	return kind, paths.Real(subject), nil
}

func changeConsents(project trust.Project, kind trust.Kind, subject string, revoke bool) error {
	switch {
	case revoke:
		revoked, err := project.Revoke(kind, subject)
		for _, consent := range revoked {
			fmt.Println("Took back:", describeConsent(consent))
		}
		return err
	case kind != "":
		return project.Grant(kind, subject)
	}
	return nil
}

func listConsents(project trust.Project) error {
	consents, err := project.Consents()
	if err != nil {
		return err
	}
	fromEnvironment := trust.FromEnvironment()
	if len(consents)+len(fromEnvironment) == 0 {
		fmt.Println(report.Printable(project.Dir), "has no consents.")
		return nil
	}
	fmt.Println(report.Printable(project.Dir), "has these consents:")
	for _, consent := range consents {
		fmt.Println(" ", describeConsent(consent))
	}
	for _, kind := range fromEnvironment {
		fmt.Printf("  %s, from %s\n", describeConsent(home.Consent{Kind: string(kind)}), trust.Variable)
	}
	return nil
}

func describeConsent(consent home.Consent) string {
	return report.Printable(consent.Kind + " " + cmp.Or(consent.Subject, "(any)"))
}
