#!/usr/bin/env bash
# The script of action.yml. Each part runs even if an earlier one fails.
set -euo pipefail

# strata counts paths from the project's folder, and the inputs count from the workspace.
absolute() {
    case "$1" in
        /* | [A-Za-z]:*) printf '%s' "$1" ;;
        *) printf '%s' "$PWD/$1" ;;
    esac
}

case "$INPUT_FAIL_ON" in
    loosens | nothing) ;;
    *) echo "::error::fail-on takes loosens or nothing" && exit 2 ;;
esac

if [ -z "$INPUT_STRATA" ]; then
    # In the workspace, cargo would obey the pull request's own .cargo/config.toml.
    (cd "$GITHUB_ACTION_PATH" && cargo install --locked --path crates/config-cli --root "$RUNNER_TEMP/strata")
    INPUT_STRATA="$RUNNER_TEMP/strata/bin/strata"
fi

strata=("$INPUT_STRATA" -C "$(absolute "$INPUT_DIRECTORY")")
[ -z "$INPUT_LIKE" ] || strata+=("--like=$INPUT_LIKE")
[ -z "$INPUT_ROOT" ] || strata+=("--root=$INPUT_ROOT")
if [ -n "$INPUT_MANIFEST" ]; then
    strata+=(app "$(absolute "$INPUT_MANIFEST")")
else
    strata+=("$INPUT_APP")
fi

# Text for people quotes the settings, and the runner must not take any of it for a command.
token="strata-$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
as_text() {
    local status=0
    echo "::stop-commands::$token"
    "$@" 2>&1 || status=$?
    echo "::$token::"
    return "$status"
}

# Runs a verb that prints annotations, and shows its standard error as text.
run() {
    local status=0
    "${strata[@]}" "$@" 2>"$RUNNER_TEMP/strata.log" || status=$?
    [ ! -s "$RUNNER_TEMP/strata.log" ] || as_text cat "$RUNNER_TEMP/strata.log"
    return "$status"
}

status=0

check=(check --format github)
[ "$INPUT_DENY" = errors ] || check+=("--deny=$INPUT_DENY")
run "${check[@]}" || status=$?

if [ -n "$INPUT_BASE" ]; then
    diff=(diff "--rev=$INPUT_BASE...HEAD")
    # A fault is reported by the next command.
    "${strata[@]}" "${diff[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
    [ "$INPUT_FAIL_ON" = nothing ] || diff+=(--fail-on loosens)
    run "${diff[@]}" --format github || status=$?
fi

if [ -n "$INPUT_EXPECTATIONS" ]; then
    as_text "${strata[@]}" test "$(absolute "$INPUT_EXPECTATIONS")" || status=$?
fi

exit "$status"
