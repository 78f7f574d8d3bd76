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
    - importas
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
    # A package goes by its own name. These two share theirs with a package that their importers also use.
    importas:
      no-extra-aliases: true
      alias:
        - { pkg: github.com/modelcontextprotocol/go-sdk/mcp, alias: sdk }
        - { pkg: github.com/google/go-cmp/cmp, alias: gocmp }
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
        # The packages of Roblox classes, from the top down. internal/sim/catalog has the map.
        only-higher-packages-import-characters:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas,device,input,streaming,gui,parts,web,constraints,bodies,physics,players,playback,core,member}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/characters, desc: it is above this package or beside it; add a hook }
        only-higher-packages-import-input-or-streaming:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas,device,gui,parts,web,constraints,bodies,physics,players,playback,core,member}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/input, desc: it is above this package or beside it; add a hook }
            - { pkg: github.com/rbxls/rbxls/internal/sim/streaming, desc: it is above this package or beside it; add a hook }
        only-higher-packages-import-gui:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas,parts,web,constraints,bodies,physics,players,playback,core,member}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/gui, desc: it is above this package or beside it; add a hook }
        only-higher-packages-import-parts-or-web:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas,parts,web,constraints,bodies,physics,players,playback,core,member}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/parts, desc: it is above this package or beside it; add a hook }
            - { pkg: github.com/rbxls/rbxls/internal/sim/web, desc: it is above this package or beside it; add a hook }
        only-higher-packages-import-players-or-playback:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas,physics,players,playback,core,member}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/players, desc: it is above this package or beside it; add a hook }
            - { pkg: github.com/rbxls/rbxls/internal/sim/playback, desc: it is above this package or beside it; add a hook }
        only-higher-packages-import-core:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas,member}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/core, desc: it is above this package or beside it; add a hook }
        only-higher-packages-import-member:
          list-mode: lax
          files: ["**/internal/sim/{engine,network,space,layout,geometry,datatype,canvas}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim/member, desc: it is above this package or beside it; add a hook }
        geometry-knows-no-instances:
          list-mode: lax
          files: ["**/internal/sim/{geometry,canvas,datatype}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim, desc: this package is values and arithmetic alone }
        physics-knows-no-instances:
          list-mode: lax
          files: ["**/internal/sim/physics/**", "!$test"]
          allow: [github.com/rbxls/rbxls/internal/sim/geometry]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim, desc: this package knows geometry alone }
        target-is-types-only:
          list-mode: lax
          files: ["**/internal/target/*.go", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim, desc: each target has a driver under internal/target }
            - { pkg: github.com/rbxls/rbxls/internal/studio, desc: each target has a driver under internal/target }
            - { pkg: github.com/rbxls/rbxls/internal/cloud, desc: each target has a driver under internal/target }
        targets-know-nothing-above-them:
          list-mode: lax
          files: ["**/internal/target/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/playtest, desc: these call a target and not the reverse }
            - { pkg: github.com/rbxls/rbxls/internal/workspace, desc: these call a target and not the reverse }
            - { pkg: github.com/rbxls/rbxls/testing/run, desc: these call a target and not the reverse }
        drivers-and-front-ends-import-no-driver:
          list-mode: lax
          files: ["**/internal/target/**", "**/lsp/**", "**/mcp/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/target/, desc: use the types of internal/target }
        playtests-and-runs-know-no-workspace:
          list-mode: lax
          files: ["**/internal/playtest/**", "**/testing/run/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/workspace, desc: the workspace calls these and not the reverse }
        playtests-know-no-simulator:
          list-mode: lax
          files: ["**/internal/playtest/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/sim, desc: use the types of internal/target }
        runs-are-given-their-target:
          list-mode: lax
          files: ["**/testing/run/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/internal/playtest, desc: the workspace chooses the target }
            - { pkg: github.com/rbxls/rbxls/internal/target/studiotarget, desc: the workspace chooses the target }
            - { pkg: github.com/rbxls/rbxls/internal/target/cloudtarget, desc: the workspace chooses the target }
        settings-and-state-know-no-sync-or-tests:
          list-mode: lax
          files: ["**/internal/{home,config,state}/**", "!$test"]
          deny:
            - { pkg: github.com/rbxls/rbxls/sync, desc: move the helper to a package that both may import }
            - { pkg: github.com/rbxls/rbxls/testing, desc: move the helper to a package that both may import }
        only-lsp-knows-lsp:
          list-mode: lax
          files: ["$all", "!**/lsp/**"]
          deny:
            - { pkg: go.lsp.dev, desc: only package lsp knows LSP types }
        only-dap-knows-dap:
          list-mode: lax
          files: ["$all", "!**/dap/**"]
          deny:
            - { pkg: github.com/google/go-dap, desc: only package dap knows DAP types }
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
            - { pkg: github.com/rbxls/rbxls/dap$, desc: front ends call the workspace and not the reverse }
            - { pkg: github.com/rbxls/rbxls/mcp$, desc: front ends call the workspace and not the reverse }
