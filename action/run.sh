#!/usr/bin/env bash
# Turns the action's inputs into a command line.
set -euo pipefail
# shellcheck source=action/git.sh
source "$(dirname "$0")/git.sh"

# A misspelt switch must not pass for `false`.
is_on() {
  case $2 in
    true | True | TRUE) return 0 ;;
    false | False | FALSE) return 1 ;;
  esac
  echo "::error title=reqgate::The $1 input must be true or false."
  exit 2
}

if [ -n "${REQGATE_REPORT:-}" ]; then
  # The run that saved the report has already given the verdict, so exit 1 is no failure here.
  "$REQGATE_BINARY" comment "--repo=$GITHUB_REPOSITORY" "--pr=${REQGATE_PULL_REQUEST:-}" \
    "--report=$REQGATE_REPORT" || [ $? -eq 1 ] || exit 2
  exit 0
fi

arguments=(ci)
is_on comment "${REQGATE_COMMENT:-true}" || arguments+=(--no-comment)
if is_on strict "${REQGATE_STRICT:-false}"; then arguments+=(--strict); fi
if is_on all "${REQGATE_ALL:-false}"; then arguments+=(--all); fi
if [ -n "${REQGATE_BASE:-}" ]; then arguments+=("--base=$REQGATE_BASE"); fi
if [ -n "${REQGATE_REV:-}" ]; then arguments+=("--rev=$REQGATE_REV"); fi
if [ -n "${REQGATE_BEADS:-}" ]; then arguments+=("--beads=$REQGATE_BEADS"); fi
# reqgate expands the patterns, and `read` trims each line.
while read -r results; do
  if [ -n "$results" ]; then arguments+=("--results=$results"); fi
done < <(tr -d '\r' <<<"${REQGATE_RESULTS:-}")

# A partial or sparse checkout fetches documents as reqgate asks for them.
if is_partial && ! git ls-remote origin HEAD >/dev/null 2>&1; then
  REQGATE_TOKEN=${GITHUB_TOKEN:-} lend_token || true
fi
exec "$REQGATE_BINARY" "${arguments[@]}"
