# The action at work on examples/github. In your own repository, `uses` names this one.
name: Settings
on: pull_request
permissions:
  contents: read

jobs:
  strata:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          directory: examples/github
          expectations: examples/github/expectations.toml
          deny: warnings
