#!/usr/bin/env bash
# Fetches the history that a default checkout lacks. A failure here is only a warning, since
# `reqgate ci` says exactly what it cannot find.
set -euo pipefail
# shellcheck source=action/git.sh
source "$(dirname "$0")/git.sh"

fetch() {
  set -- fetch --quiet --no-tags --no-recurse-submodules "$@"
  git "$@" 2>/dev/null || (lend_token && git "$@")
}

is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }

if ! head=$(git rev-parse --verify --quiet HEAD); then
  echo "::error title=reqgate::There is no checkout here. Run actions/checkout first."
  exit 2
fi

# A treeless clone would fetch the trees of each earlier commit one at a time.
filter=
if [[ $(git config --get remote.origin.partialclonefilter || true) == tree:* ]]; then
  filter=--filter=blob:none
fi

if is_shallow; then
  fetch ${filter:+"$filter"} --unshallow origin "$head" || fetch --unshallow origin ||
    echo "::warning title=reqgate::The history could not be fetched. Check out with fetch-depth: 0."
elif [ -n "$filter" ]; then
  fetch "$filter" --refetch origin "$head" || true
fi

# Even a branch that is here is fetched: a reused workspace has it as some earlier job left it.
branches=("${GITHUB_BASE_REF:-${REQGATE_DEFAULT_BRANCH:-}}")
if [[ ${REQGATE_BASE:-} =~ ^(refs/)?(remotes/)?origin/([^~^]+) ]]; then
  branches+=("${BASH_REMATCH[3]}")
fi
for branch in "${branches[@]}"; do
  tracking=refs/remotes/origin/$branch
  if [ "$branch" = HEAD ] || ! git check-ref-format "$tracking"; then continue; fi
  if ! fetch origin "+refs/heads/$branch:$tracking" && git show-ref --verify --quiet "$tracking"; then
    echo "::warning title=reqgate::origin/${branch//%/%25} could not be fetched, and may be out of date."
  fi
done

# After a force push no branch leads to the old tip. A new branch has none.
before=${REQGATE_BEFORE:-}
if [[ $GITHUB_EVENT_NAME == push && $before =~ ^[0-9a-f]+$ && $before =~ [^0] ]]; then
  git cat-file -e "$before" 2>/dev/null || fetch origin "$before" || true
fi
