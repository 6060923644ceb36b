version: "2"
run:
  build-tags: [e2e]
  timeout: 20m
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [errorlint, gochecknoinits, misspell, nolintlint, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    errorlint: {errorf: false}
