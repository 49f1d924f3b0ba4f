# Hooks for https://pre-commit.com. They run the `strata` on your PATH; docs/check.md shows the setup.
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
