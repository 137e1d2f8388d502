package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/ansible-mcp/ansible-mcp/mcpserver"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/dispatch"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/tool"
)

// Call calls any tool with arguments written as name=value or kept in a file, and prints its result.
func Call(ctx context.Context, options Options, name string, pairs []string, argsFile string) error {
	options.Server.OneCall = true
	server, err := mcpserver.New(ctx, options.Server)
	if err != nil {
		return err
	}
	defer server.Close()
	found, err := server.Catalogue().Everything().Lookup(name)
	if err != nil {
		return errors.New(tool.AsError(err).Advised())
	}
	arguments := Arguments{Schema: found.Input}
	if err := arguments.SetPairs(pairs); err != nil {
		return err
	}
	if err := arguments.Fill(argsFile); err != nil {
		return err
	}
	return options.report(server.Call(ctx, dispatch.Request{Tool: name, Arguments: arguments.Args.JSON()}, options.Confirm))
}

// report prints a result, and returns ErrFailed if it is a failure.
func (o Options) report(outcome dispatch.Outcome) error {
	if err := o.print(outcome.Body); err != nil || !outcome.IsError {
		return err
	}
	return ErrFailed
}

// Confirmer returns what asks the person at a terminal to approve a call, or nil if in is no terminal.
func Confirmer(in io.Reader, out io.Writer) func(question string) bool {
	if file, ok := in.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return func(question string) bool {
		fmt.Fprint(out, question, "Type yes to approve: ")
		answer, _ := bufio.NewReader(in).ReadString('\n') // no answer is a no
		return strings.EqualFold(strings.TrimSpace(answer), "yes")
	}
}
