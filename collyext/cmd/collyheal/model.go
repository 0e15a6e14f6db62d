package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/collyheal/collyheal/models/mdl"
	"github.com/collyheal/collyheal/models/treeedit"
	"github.com/collyheal/collyheal/plugins"
	"github.com/collyheal/collyheal/robust"
	"github.com/collyheal/collyheal/robust/change"
)

const (
	defaultModel = "tree-edit"
	noModel      = "none"
	serveVerb    = "serve-model"
)

// builtIn holds the models for which the command is its own plugin.
var builtIn = map[string]struct {
	about string
	model func() change.Model
}{
	defaultModel: {"edits at rates learnt from real sites' history (the default)", func() change.Model { return treeedit.Default() }},
	"mdl":        {"keeps a page's repeated patterns; needs no history", func() change.Model { return mdl.New() }},
}

// A modelChoice holds the flags that choose a change model, and is that model: it starts
// the plugin when it is first needed.
type modelChoice struct {
	name, file, checksum string
	seed                 uint64
	timeout              time.Duration

	once   sync.Once
	plugin *plugins.Plugin
	err    error
}

func (m *modelChoice) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&m.name, "model", defaultModel, "the change model: a `NAME` from \"collyheal models\", or a plugin's path")
	flags.StringVar(&m.file, "model-file", "", "a `FILE` of trained rates for the model, as \"collyheal train\" writes")
	flags.StringVar(&m.checksum, "model-sha256", "", "run the plugin only if its program has this `CHECKSUM`")
	flags.DurationVar(&m.timeout, "model-timeout", 0, "the `TIME` that the model may take to start and for each call, such as 5m (default: by the pages' size)")
	flags.Uint64Var(&m.seed, "seed", 0, "the seed `N` of the model's futures; the same seed gives the same wrappers")
}

// options checks the flags as far as that can be done without starting the plugin.
func (m *modelChoice) options() (robust.LearnOptions, error) {
	if m.timeout < 0 {
		return robust.LearnOptions{}, errors.New("--model-timeout cannot be negative")
	}
	if m.name == noModel {
		if m.file != "" || m.checksum != "" {
			return robust.LearnOptions{}, errors.New("--model none takes no --model-file or --model-sha256")
		}
		return robust.LearnOptions{Seed: m.seed}, nil
	}
	if _, ok := builtIn[m.name]; !ok {
		if _, err := plugins.Find(m.name); err != nil {
			return robust.LearnOptions{}, fmt.Errorf("--model %s: %w\n  \"collyheal models\" lists the models at hand", m.name, err)
		}
	}
	if m.file != "" {
		if _, err := os.Stat(m.file); err != nil {
			return robust.LearnOptions{}, fmt.Errorf("--model-file: %w", err)
		}
	}
	return robust.LearnOptions{Model: m, Seed: m.seed}, nil
}

func (m *modelChoice) start(ctx context.Context) {
	m.once.Do(func() {
		program := m.name
		opts := []plugins.Option{plugins.WithModelFile(m.file), plugins.WithChecksum(m.checksum), plugins.WithTimeout(m.timeout)}
		if _, ok := builtIn[m.name]; ok {
			program, m.err = os.Executable()
			if m.err != nil {
				return
			}
			opts = append(opts, plugins.WithArgs(serveVerb, m.name))
		}
		m.plugin, m.err = plugins.Open(ctx, program, opts...)
	})
}

func (m *modelChoice) Futures(ctx context.Context, req change.Request) (change.Response, error) {
	m.start(ctx)
	if m.err != nil {
		return change.Response{}, m.err
	}
	return m.plugin.Futures(ctx, req)
}

func (m *modelChoice) close() {
	m.once.Do(func() { m.err = errors.New("the model is closed") }) // waits for a start under way
	if m.plugin != nil {
		m.plugin.Close()
	}
}

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:       serveVerb + " NAME",
		Short:     "Serve a built-in model as a plugin; collyheal calls this itself",
		Hidden:    true,
		ValidArgs: slices.Collect(maps.Keys(builtIn)),
		Args:      cobra.MatchAll(arguments, cobra.OnlyValidArgs),
		Run: func(_ *cobra.Command, args []string) {
			defer runtime.KeepAlive(ballast(learningBallast))
			plugins.Serve(builtIn[args[0]].model())
		},
	}
}

func modelsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "models",
		Short: "List the change models that --model takes",
		Long: `Models lists the built-in change models and the installed plugins.

A plugin is a program named collyheal-model-NAME in a folder of $COLLYHEAL_PLUGINS,
beside collyheal or on PATH.`,
		Example: `  collyheal models
  COLLYHEAL_PLUGINS=./bin collyheal models`,
		Args:                  arguments,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rows := [][]string{{"NAME", "PROGRAM", "ABOUT"}}
			for _, name := range slices.Sorted(maps.Keys(builtIn)) {
				rows = append(rows, []string{name, "built in", builtIn[name].about})
			}
			rows = append(rows, []string{noModel, "built in", "ranks wrappers shortest first, as a baseline"})
			for _, p := range plugins.List() {
				about := "plugin"
				if _, taken := builtIn[p.Name]; taken || p.Name == noModel {
					about = "plugin; give its path, since the name is a built-in model's"
				}
				rows = append(rows, []string{p.Name, p.Path, about})
			}
			return printTable(cmd.OutOrStdout(), rows)
		},
	}
}
