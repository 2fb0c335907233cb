version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  settings:
    depguard:
      rules:
        leaves:
          files: ["**/types/*.go", "**/vector/*.go", "**/geo/*.go"]
          deny:
            - {pkg: github.com/runnel-sql/runnel/internal, desc: the public leaves stand alone}
            - {pkg: github.com/runnel-sql/runnel/connector, desc: the public leaves stand alone}
        built-ins:
          files: ["**/internal/connectors/**", "**/internal/format/**", "**/connector/*.go", "**/option/*.go", "!$test"]
          deny:
            - {pkg: github.com/runnel-sql/runnel/internal/engine, desc: &public built-ins use the public connector interface}
            - {pkg: github.com/runnel-sql/runnel/internal/job, desc: *public}
            - {pkg: github.com/runnel-sql/runnel/internal/operator, desc: *public}
            - {pkg: github.com/runnel-sql/runnel/internal/plan, desc: *public}
            - {pkg: github.com/runnel-sql/runnel/internal/runtime, desc: *public}
        execution:
          files: ["**/internal/runtime/**", "**/internal/state/**", "**/internal/job/**", "**/internal/checkpoint/**", "!$test"]
          deny:
            - {pkg: github.com/runnel-sql/runnel/internal/bind, desc: &graph execution knows only the graph}
            - {pkg: github.com/runnel-sql/runnel/internal/plan, desc: *graph}
            - {pkg: github.com/runnel-sql/runnel/internal/syntax, desc: *graph}
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-naming
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
