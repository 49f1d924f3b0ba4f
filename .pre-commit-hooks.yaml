# Hooks for https://pre-commit.com. They run the `strata` on your PATH; docs/command/check.md shows the setup.
- id: strata-claude
  name: check Claude Code settings
  description: Fails on a voided settings file, or a dropped deny rule or hook.
  entry: strata claude check
  language: system
  files: (^|/)(\.claude/settings(\.local)?|managed-settings(\.d/[^/]+)?)\.json$
  require_serial: true

- id: strata-hermes
  name: check Hermes Agent settings
  description: Fails on a config.yaml that Hermes would ignore.
  entry: strata hermes check --layer user
  language: system
  files: (^|/)\.hermes/(profiles/[^/]+/)?config\.yaml$
  require_serial: true

- id: strata-flowcast
  name: check flowcast settings
  description: Fails on a providers or agents file that flowcast cannot load.
  entry: strata flowcast check --layer project
  language: system
  files: (^|/)\.flowcast/(providers|agents)\.(json|ya?ml)$
  require_serial: true

- id: strata-codex
  name: check Codex settings
  description: Fails on a config.toml that keeps Codex from starting, or that holds a secret.
  entry: strata codex check --layer project
  language: system
  files: (^|/)\.codex/config\.toml$
  require_serial: true

- id: strata-gemini
  name: check Gemini CLI settings
  description: Fails on a settings.json that keeps Gemini CLI from starting, or that holds a secret.
  entry: strata gemini check --layer project
  language: system
  files: (^|/)\.gemini/settings\.json$
  require_serial: true

- id: strata-cargo
  name: check Cargo settings
  description: Fails on a config.toml that Cargo cannot read, or that holds a token.
  entry: strata cargo check --layer project
  language: system
  files: (^|/)\.cargo/config(\.toml)?$
  require_serial: true
