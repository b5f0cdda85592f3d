version: "2"

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, wastedassign]
  settings:
    misspell:
      ignore-rules: [recolored]
    depguard:
      rules:
        no-window:
          files: ["$all", "!**/ui/*.go", "!**/ui/screen/**", "!**/ui/dialog/**", "!**/ui/viewer/**", "!**/ui/widgets/**", "!**/ui/theme/**", "!**/ui/notification/**", "!**/review/tools_test.go"]
          deny: [{pkg: fyne.io, desc: only the window's own packages use Fyne}]
        # Within ui: the window; screen and dialog; viewer, widgets and state; theme and imagecache; scene and task.
        ui-panes:
          files: ["**/ui/screen/**", "**/ui/dialog/**"]
          deny:
            - {pkg: redline/ui/screen, desc: the window connects panes and dialogs}
            - {pkg: redline/ui/dialog, desc: the window connects panes and dialogs}
        ui-components:
          files: ["**/ui/viewer/**", "**/ui/widgets/**", "**/ui/theme/**", "**/ui/imagecache/**", "**/ui/scene/**", "**/ui/task/**", "**/ui/notification/**"]
          deny:
            - {pkg: redline/ui/screen, desc: components know no models}
            - {pkg: redline/ui/dialog, desc: components know no models}
            - {pkg: redline/ui/state, desc: components know no models}
            - {pkg: redline/internal/review, desc: components know no models}
        ui-models:
          files: ["**/ui/state/**", "**/ui/imagecache/**", "**/ui/scene/**", "**/ui/task/**"]
          deny:
            - {pkg: redline/ui/screen, desc: models run without a window}
            - {pkg: redline/ui/dialog, desc: models run without a window}
            - {pkg: redline/ui/viewer, desc: models run without a window}
            - {pkg: redline/ui/widgets, desc: models run without a window}
            - {pkg: redline/ui/theme, desc: models run without a window}
        ui-widgets:
          files: ["**/ui/widgets/**", "**/ui/theme/**"]
          deny:
            - {pkg: redline/ui/viewer, desc: the viewer uses widgets and widgets use the theme}
            - {pkg: redline/ui/widgets, desc: the viewer uses widgets and widgets use the theme}
        ui-base:
          files: ["**/ui/scene/**", "**/ui/task/**"]
          deny:
            - {pkg: redline/ui/imagecache, desc: caches use scenes and tasks}
        below-the-app:
          files: ["**/internal/**", "**/capture/**", "**/store/**", "**/compare/**", "**/cmd/redline/**"]
          deny: [{pkg: redline/ui, desc: nothing below the app knows of it}]
        # The layers of docs/architecture.md, from the top. Each denies those above it.
        service:
          files: ["**/internal/review/**", "!$test"]
          deny:
            - &report {pkg: redline/internal/report, desc: &upward imports point down the layers}
            - &notify {pkg: redline/internal/notify, desc: *upward}
            - &format {pkg: redline/internal/format, desc: *upward}
            - &browser {pkg: redline/capture/browser, desc: it is passed in as site.Browser}
        decision:
          files: ["**/internal/decision/**", "!$test"]
          deny: [*report, *notify, *format, *browser, &review {pkg: redline/internal/review, desc: *upward}]
        check:
          files: ["**/internal/check/**", "!$test"]
          deny: [*report, *notify, *format, *browser, *review, &decision {pkg: redline/internal/decision, desc: *upward}]
        source:
          files: ["**/internal/source/**", "!$test"]
          deny: [*report, *notify, *format, *browser, *review, *decision, &check {pkg: redline/internal/check, desc: *upward}]
        queue:
          files: ["**/internal/{cause,queue,advisor}/**", "!$test"]
          deny: [*report, *notify, *format, *browser, *review, *decision, *check, &source {pkg: redline/internal/source, desc: *upward}]
        project:
          files: ["**/internal/{baseline,project}/**", "!$test"]
          deny: [*report, *notify, *format, *browser, *review, *decision, *check, *source,
            &cause {pkg: redline/internal/cause, desc: *upward},
            &queue {pkg: redline/internal/queue, desc: *upward},
            &advisor {pkg: redline/internal/advisor, desc: *upward}]
        adapters:
          files: ["**/internal/{config,git,github,llm,record}/**", "**/capture/**", "**/store/**", "**/compare/**", "!$test"]
          deny: [*report, *notify, *format, *review, *decision, *check, *source, *cause, *queue, *advisor,
            {pkg: redline/internal/baseline, desc: *upward},
            {pkg: redline/internal/project, desc: *upward}]
        record:
          files: ["**/internal/record/**"]
          deny:
            - {pkg: redline/store, desc: *upward}
            - {pkg: redline/capture, desc: *upward}
            - {pkg: redline/internal/config, desc: *upward}
        injected-settings:
          files: ["**/capture/**", "**/store/**", "**/compare/**", "!$test"]
          deny: [{pkg: redline/internal/config, desc: settings are passed in}]
        siblings:
          files: ["**/store/**"]
          deny: [{pkg: redline/capture, desc: the store does not care where images come from}]
        quick-start:
          files: ["$all", "!$test", "!**/internal/llm/provider/**", "!**/cmd/redline-judge/**"]
          deny:
            - {pkg: redline/internal/llm/provider, desc: &slow "only redline-judge links these, since they slow a program's start"}
            - {pkg: github.com/anthropics, desc: *slow}
            - {pkg: github.com/openai, desc: *slow}
        test-helpers:
          files: ["$all", "!$test", "!**/internal/testgithub/**"]
          deny:
            - {pkg: redline/internal/testgithub, desc: it is for tests}
            - {pkg: redline/internal/testpage, desc: it is for tests}
            - {pkg: redline/ui/task/tasktest, desc: it is for tests}
            - {pkg: redline/internal/testsite, desc: it is for tests}
        engine:
          files: ["**/compare/**"]
          deny:
            - {pkg: redline/store, desc: the engine knows nothing of projects}
            - {pkg: redline/capture, desc: the engine knows nothing of projects}
            - {pkg: redline/internal/record, desc: the engine knows nothing of projects}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [redline]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
