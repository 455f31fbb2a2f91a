#!/usr/bin/env bash
# Fetches the history that a default checkout lacks. A failure here is only a warning, since
# `reqgate ci` says exactly what it cannot find.
set -euo pipefail
export GIT_TERMINAL_PROMPT=0

# In a container the checkout has another owner.
git() { command git -c safe.directory='*' "$@"; }

# With `persist-credentials: false`, git has no token. This one reaches only our own server, and is
# in no argument and no file.
fetch_with_token() (
  [ -n "${REQGATE_TOKEN:-}" ] || exit 1
  key=http.$GITHUB_SERVER_URL/.extraheader
  if git config --get "$key" >/dev/null; then exit 1; fi
  n=${GIT_CONFIG_COUNT:-0}
  credentials=$(printf 'x-access-token:%s' "$REQGATE_TOKEN" | base64 | tr -d '\r\n')
  export "GIT_CONFIG_KEY_$n=$key" "GIT_CONFIG_VALUE_$n=Authorization: Basic $credentials"
  GIT_CONFIG_COUNT=$((n + 1)) git "$@"
)

fetch() {
  set -- fetch --quiet --no-tags --no-recurse-submodules "$@"
  git "$@" 2>/dev/null || fetch_with_token "$@"
}

is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }

if ! head=$(git rev-parse --verify --quiet HEAD); then
  echo "::error title=reqgate::There is no checkout here. Run actions/checkout first."
  exit 2
fi

if is_shallow && ! fetch --unshallow origin "$head" && ! fetch --unshallow origin; then
  echo "::warning title=reqgate::The history could not be fetched. Check out with fetch-depth: 0."
fi

branches=("${GITHUB_BASE_REF:-${REQGATE_DEFAULT_BRANCH:-}}")
if [[ ${REQGATE_BASE:-} == origin/* ]]; then branches+=("${REQGATE_BASE#origin/}"); fi
for branch in "${branches[@]}"; do
  tracking=refs/remotes/origin/$branch
  if git check-ref-format "$tracking" && ! git show-ref --verify --quiet "$tracking"; then
    fetch origin "+refs/heads/$branch:$tracking" || true
  fi
done

# After a force push no branch leads to the old tip. A new branch has none.
before=${REQGATE_BEFORE:-}
if [[ $GITHUB_EVENT_NAME == push && $before =~ ^[0-9a-f]+$ && $before =~ [^0] ]]; then
  git cat-file -e "$before" 2>/dev/null || fetch origin "$before" || true
fi
