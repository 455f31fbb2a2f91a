# shellcheck shell=bash
# What the steps that run git share.
export GIT_TERMINAL_PROMPT=0

# In a container the checkout has another owner.
git() { command git -c safe.directory='*' "$@"; }

is_partial() { git config --get-regexp '^(remote\..*\.promisor|extensions\.partialclone)$' >/dev/null; }

# With `persist-credentials: false`, git has no token. This gives it one for the rest of this shell,
# which reaches only our own server, and is in no argument and no file.
lend_token() {
  local key=http.$GITHUB_SERVER_URL/.extraheader n=${GIT_CONFIG_COUNT:-0} credentials
  if [ -z "${REQGATE_TOKEN:-}" ] || git config --get "$key" >/dev/null; then return 1; fi
  credentials=$(printf 'x-access-token:%s' "$REQGATE_TOKEN" | base64 | tr -d '\r\n')
  export "GIT_CONFIG_KEY_$n=$key" "GIT_CONFIG_VALUE_$n=Authorization: Basic $credentials"
  export GIT_CONFIG_COUNT=$((n + 1))
}
