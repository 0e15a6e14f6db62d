version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # Imports run one way: examples and commands → collyext → models → robust, and plugins → robust.
    depguard:
      rules:
        robust:
          files: ["**/robust/**", "!$test"]
          deny:
            - { pkg: github.com/collyheal/collyheal/models, desc: robust knows no model by name }
            - { pkg: github.com/collyheal/collyheal/plugins, desc: robust does no RPC }
            - { pkg: github.com/collyheal/collyheal/collyext, desc: collyext builds on robust }
            - { pkg: github.com/gocolly, desc: robust takes trees and returns values }
            - { pkg: github.com/hashicorp/go-plugin, desc: robust does no RPC }
            - { pkg: google.golang.org/grpc, desc: robust does no RPC }
        models:
          files: ["${base-path}/models/**", "!$test"]
          deny:
            - { pkg: github.com/collyheal/collyheal/plugins, desc: a model is a plain library }
            - { pkg: github.com/collyheal/collyheal/collyext, desc: collyext builds on models }
            - { pkg: github.com/gocolly, desc: a model is a plain library }
        plugins:
          files: ["${base-path}/plugins/**", "!${base-path}/plugins/cmd/**", "!$test"]
          deny:
            - { pkg: github.com/collyheal/collyheal/models, desc: plugins knows no model by name }
            - { pkg: github.com/collyheal/collyheal/collyext, desc: a plugin links no crawler }
            - { pkg: github.com/gocolly, desc: a plugin links no crawler }
        collyext:
          files: ["**/collyext/**", "!**/collyext/cmd/**", "!$test"]
          deny:
            - { pkg: github.com/collyheal/collyheal/plugins, desc: a crawler without plugins links no gRPC }
            - { pkg: github.com/hashicorp/go-plugin, desc: a crawler without plugins links no gRPC }
            - { pkg: google.golang.org/grpc, desc: a crawler without plugins links no gRPC }
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    revive:
      enable-default-rules: true
      rules:
        - { name: unused-parameter, disabled: true } # a callback reads better with its parameters named
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false, name: false }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/collyheal/collyheal]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
