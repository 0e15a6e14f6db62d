package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/collyext/internal/interrupt"
	"github.com/collyheal/collyheal/collyext/internal/labeller"
	"github.com/collyheal/collyheal/collyext/internal/review"
	"github.com/collyheal/collyheal/robust/heal"
)

type reviewCall struct {
	asJSON  bool
	answers string
	window  window
	model   modelChoice
}

func reviewCommand() *cobra.Command {
	var c reviewCall
	cmd := &cobra.Command{
		Use:   "review [STORE] [flags]",
		Short: "Answer what healing could not decide, and look at what it has repaired",
		Long: `Review shows the open questions and repairs of a STORE in your browser. A STORE is a folder
("wrappers" if none is given), one wrapper file, or a Redis address. An answer makes a
revision, which running crawlers take up and "collyheal rollback" undoes.

With --json it prints them instead, and --answers takes one JSON object for each:

  {"id": ID, "column": COLUMN}            the field is that column
  {"id": ID, "page": 0, "value": "$9"}    it is this value, on that page
  {"id": ID, "gone": true}                the layout no longer has it
  {"id": ID, "dismiss": true}             do not ask
  {"id": ID, "accept": true}              the repair is right
  {"id": ID, "reject": true}              it is wrong; add "field" if only one is

The exit status is 1 if an answer is refused.`,
		Example: `  collyheal review wrappers
  collyheal review redis://localhost/0 --json | ./decide | collyheal review redis://localhost/0 --answers -`,
		Args: arguments,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.asJSON, "json", false, "print what is open, and start no browser")
	cmd.Flags().StringVar(&c.answers, "answers", "", "carry out the answers in a `FILE`, or with - on standard input")
	cmd.MarkFlagsMutuallyExclusive("json", "answers")
	c.window.addFlags(cmd)
	c.model.addFlags(cmd)
	return cmd
}

func (c *reviewCall) run(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	learning, err := c.model.options()
	if err != nil {
		return err
	}
	defer c.model.close()
	s, err := openStock(ctx, args)
	if err != nil {
		return err
	}
	defer s.close()
	var board review.Board
	for _, name := range s.names {
		board = append(board, heal.Desk{Store: s.store, Name: name, Learn: learning})
	}
	switch {
	case c.asJSON:
		list, unread := board.List(ctx, review.Script)
		return errors.Join(printJSON(cmd.OutOrStdout(), list, "  "), unread)
	case c.answers != "":
		return c.answer(cmd, board)
	case board.IsClear(ctx):
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing is open.")
		return nil
	}
	if learning.Model != nil {
		go c.model.start(ctx) // not within a request, whose end would end it
	}
	return c.window.serve(cmd, "Review", labeller.NewReview(board).Handler)
}

// answer goes on after an answer that is refused. It carries out none if any cannot be read.
func (c *reviewCall) answer(cmd *cobra.Command, board review.Board) error {
	ctx := cmd.Context()
	answers, err := interrupt.Call(ctx, func() ([]review.Answer, error) { return readAnswers(c.answers, cmd.InOrStdin()) })
	if err != nil {
		return err
	}
	var refusals []error
	for _, a := range answers {
		receipt, err := board.Settle(ctx, a, review.Script)
		if err != nil {
			receipt.Error, refusals = err.Error(), append(refusals, fmt.Errorf("answer %q: %w", a.ID, err))
		}
		if err := cmp.Or(ctx.Err(), printJSON(cmd.OutOrStdout(), receipt, "")); err != nil {
			return err
		}
	}
	if refusals != nil {
		return failedError{errors.Join(refusals...)}
	}
	return nil
}

func readAnswers(name string, stdin io.Reader) ([]review.Answer, error) {
	from := stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	answers, err := review.ReadAnswers(from)
	if err != nil {
		return nil, fmt.Errorf("--answers %s: %w", name, err)
	}
	return answers, nil
}
