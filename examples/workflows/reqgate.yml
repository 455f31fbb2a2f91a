# Checks each pull request, and keeps one comment on it.
name: reqgate

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

# Two runs at once could each create a comment.
concurrency:
  group: reqgate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/reqgate@v0.1.0
