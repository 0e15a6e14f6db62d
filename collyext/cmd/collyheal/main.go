// Command collyheal learns wrappers from labelled pages, extracts with them, and shows why
// it chose what it did. Run "collyheal help" for its subcommands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	exitDone        = 0
	exitFailed      = 1 // a field could not be learnt or extracted
	exitBadCall     = 2 // or an unreadable file
	exitInterrupted = 130
)

// A failedError says that the call was sound but the pages did not give what was asked.
// Every other error of a subcommand counts as a bad call.
type failedError struct{ error }

func (e failedError) Unwrap() error { return e.error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run carries out one call of the command, and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		complain(stderr, errors.New("interrupted"))
		return exitInterrupted
	}
	message := err.Error()
	for _, arg := range args { // an address may have been given in any place, by mistake too
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		message = strings.ReplaceAll(message, arg, redact(arg))
	}
	complain(stderr, errors.New(message))
	if _, failed := errors.AsType[failedError](err); failed {
		return exitFailed
	}
	return exitBadCall
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "collyheal",
		Short: "Self-healing selectors: learn them from labelled pages, and extract through site changes",
		Example: `  collyheal learn examples.yaml --out wrappers.json
  collyheal extract wrappers.json page.html`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		labelCommand(),
		learnCommand(),
		extractCommand(),
		statusCommand(),
		reviewCommand(),
		checkCommand(),
		explainCommand(),
		discoverCommand(),
		trainCommand(),
		rollbackCommand(),
		fixCommand(),
		modelsCommand(),
		serveCommand(),
	)
	return root
}

// arguments checks a call against the upper-case words that follow the name in the
// command's Use: "WORD" is required, "[WORD]" optional, and "WORD..." one or more.
func arguments(cmd *cobra.Command, args []string) error {
	wanted := 0
	for _, word := range strings.Fields(cmd.Use)[1:] {
		if word != strings.ToUpper(word) {
			break // the flags begin
		}
		wanted++
		if wanted > len(args) && !strings.HasPrefix(word, "[") {
			return usageError(cmd, fmt.Errorf("%s is missing", strings.TrimSuffix(word, "...")))
		}
		if strings.Contains(word, "...") {
			return nil
		}
	}
	if len(args) > wanted {
		return usageError(cmd, fmt.Errorf("unexpected argument %q", args[wanted]))
	}
	return nil
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\n  usage: %s", err, cmd.UseLine())
}
