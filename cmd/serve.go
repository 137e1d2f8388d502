package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/ansible-mcp/ansible-mcp/mcpserver"
	"github.com/ansible-mcp/ansible-mcp/mcpserver/settings"
)

const (
	defaultAddress     = "127.0.0.1:3000"
	defaultMetricsPort = "9464"
)

type serveFlags struct {
	serverFlags
	http                  mcpserver.HTTPOptions
	stdio, discover       bool
	listen, metricsListen string
}

func newServe() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the MCP server",
		Long:  "Run the MCP server. A flag wins over the variable in its brackets, and both win over the config file.",
		Example: "  ansible-mcp serve --demo\n" +
			"  ansible-mcp serve --aap-url https://aap.example.com\n" +
			"  AAP_TOKEN=... ansible-mcp serve --stdio --discover --aap-url https://aap.example.com",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return f.use(cmd, cmd.ErrOrStderr(), func(options mcpserver.Options) error { return f.serve(cmd, options) })
		},
	}
	f.add(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.stdio, "stdio", false, "serve one client on standard input and output, with the token in AAP_TOKEN")
	flags.BoolVar(&f.discover, "discover", false, "on stdio, list only the tools that find and call the others")
	flags.StringVar(&f.listen, "listen", "", "address to listen on; the default is "+defaultAddress+" (ANSIBLE_MCP_LISTEN, MCP_PORT)")
	flags.StringVar(&f.metricsListen, "metrics-listen", "", "address for metrics; the default is none (ENABLE_METRICS=true: port "+defaultMetricsPort+")")
	flags.StringVar(&f.http.TLSCert, "tls-cert", "", "a PEM certificate with which to serve HTTPS")
	flags.StringVar(&f.http.TLSKey, "tls-key", "", "the certificate's key")
	flags.StringVar(&f.LocalTokens, "local-tokens", "", "a file or folder of files, each holding a local token and named after its holder")
	flags.StringSliceVar(&f.http.AllowedHosts, "allowed-hosts", nil, "further host names under which a proxy on this machine reaches the server")
	flags.StringVar(&f.managedBy, "managed-by", "", "NAMESPACE/NAME of the AnsibleMCP that owns this server; variables are then ignored")
	flags.DurationVar(&f.http.ShutdownDelay, "shutdown-delay", 0, "how long to go on serving after SIGTERM, while routers catch up")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	for _, httpOnly := range []string{"listen", "metrics-listen", "tls-cert", "local-tokens"} {
		cmd.MarkFlagsMutuallyExclusive("stdio", httpOnly)
	}
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command, options mcpserver.Options) error {
	if f.discover && !f.stdio {
		return errors.New("--discover goes with --stdio; over HTTP, connect to /mcp/discover")
	}
	options.Log = slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
	server, err := mcpserver.New(cmd.Context(), options)
	if err != nil {
		return err
	}
	defer server.Close()
	if os.Getenv("GOGC") == "" {
		keepLeastHeap(100)
	}
	if f.stdio {
		return server.ServeStdio(cmd.Context(), f.discover, cmd.InOrStdin(), cmd.OutOrStdout())
	}

	address, metricsAddress, err := f.addresses()
	if err != nil {
		return err
	}
	if f.http.Listener, err = net.Listen("tcp", address); err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer f.http.Listener.Close()
	if metricsAddress != "" {
		if f.http.Metrics, err = net.Listen("tcp", metricsAddress); err != nil {
			return fmt.Errorf("%w; choose another address with --metrics-listen", err)
		}
	}
	f.http.ManagedBy = f.managedBy
	return server.ListenAndServe(cmd.Context(), f.http)
}

func (f *serveFlags) addresses() (address, metrics string, err error) {
	host, port, err := net.SplitHostPort(cmp.Or(f.listen, f.getenv("ANSIBLE_MCP_LISTEN"), defaultAddress))
	if err != nil {
		return "", "", fmt.Errorf("%w; write it as HOST:PORT or :PORT", err)
	}
	if f.listen == "" {
		port = cmp.Or(f.getenv("MCP_PORT"), port)
	}
	enabled, err := settings.ParseBool(cmp.Or(f.getenv("ENABLE_METRICS"), "false"))
	if err != nil {
		return "", "", fmt.Errorf("ENABLE_METRICS %w", err)
	}
	if enabled {
		metrics = net.JoinHostPort(host, defaultMetricsPort)
	}
	return net.JoinHostPort(host, port), cmp.Or(f.metricsListen, metrics), nil
}
