version: "2"

run:
  tests: true

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  exclusions:
    generated: strict
    presets: [std-error-handling]
  settings:
    forbidigo:
      forbid:
        - { pattern: '^rapid\.(Check|MakeCheck)$', msg: 'use testenv.Check, which is seeded' }
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch, captLocal]
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true
    staticcheck:
      # ST1005 is off because Roblox's own messages start with a capital and end in a stop.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    depguard:
      # In lax mode, the longest matching prefix in allow or deny decides.
      rules:
        luau-knows-nothing-of-roblox:
          list-mode: lax
          files: ["**/internal/luau/**"]
          allow:
            - github.com/rbxls/rbxls/internal/luau
            - github.com/rbxls/rbxls/internal/testenv
          deny:
            - { pkg: github.com/rbxls/rbxls, desc: internal/luau is the language alone }
        sim-knows-no-projects-or-editors:
          list-mode: lax
          files: ["**/internal/sim/**", "!$test"]
          allow:
            - github.com/rbxls/rbxls/internal/cputime
            - github.com/rbxls/rbxls/internal/luau
            - github.com/rbxls/rbxls/internal/roblox
            - github.com/rbxls/rbxls/internal/sim
          deny:
            - { pkg: github.com/rbxls/rbxls, desc: the simulator is given a tree and knows only Luau and Roblox }
        game-code-reaches-no-file-or-socket:
          list-mode: lax
          files:
            - "**/internal/sim/**"
            - "**/internal/luau/vm/**"
            - "**/internal/luau/lib/**"
            - "!$test"
          allow: [net/url]
          deny:
            - { pkg: os, desc: game code reaches no file or process }
            - { pkg: io/fs, desc: game code reaches no file }
            - { pkg: io/ioutil, desc: game code reaches no file }
            - { pkg: path/filepath, desc: game code reaches no file }
            - { pkg: net, desc: game code reaches no network }
            - { pkg: syscall, desc: game code reaches no system call }
            - { pkg: golang.org/x/sys, desc: game code reaches no system call }
            - { pkg: github.com/coder/websocket, desc: game code reaches no network }
        only-lsp-knows-lsp:
          list-mode: lax
          files: ["$all", "!**/lsp/**"]
          deny:
            - { pkg: go.lsp.dev, desc: only package lsp knows LSP types }
        only-mcp-knows-mcp:
          list-mode: lax
          files: ["$all", "!**/mcp/**"]
          deny:
            - { pkg: github.com/modelcontextprotocol, desc: only package mcp knows MCP types }
        only-the-command-knows-front-ends:
          list-mode: lax
          files: ["$all", "!**/cmd/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/lsp$, desc: front ends call the workspace and not the reverse }
            - { pkg: github.com/rbxls/rbxls/mcp$, desc: front ends call the workspace and not the reverse }
