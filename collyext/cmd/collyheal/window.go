package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
)

// A window holds the flags of a subcommand that works in the browser.
type window struct {
	port   uint16
	noOpen bool
}

func (w *window) addFlags(cmd *cobra.Command) {
	cmd.Flags().Uint16Var(&w.port, "port", 0, "serve on this `PORT` of 127.0.0.1, not on a free one")
	cmd.Flags().BoolVar(&w.noOpen, "no-open", false, "print the address, and start no browser")
}

// serve returns when the command's context ends.
func (w *window) serve(cmd *cobra.Command, verb string, handlerFor func(host string) (http.Handler, string)) error {
	ctx := cmd.Context()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", w.port))
	if err != nil {
		return err
	}
	handler, address := handlerFor(listener.Addr().String())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintln(cmd.ErrOrStderr(), verb, "in your browser, and end with Ctrl-C:")
	fmt.Fprintln(cmd.OutOrStdout(), address)
	if !w.noOpen {
		browser.Stdout, browser.Stderr = io.Discard, io.Discard
		go func() { _ = browser.OpenURL(address) }() // without a browser, the address above will do
	}
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
