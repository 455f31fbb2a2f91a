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

# Two runs for one pull request could each create a comment. Any other run has a group of its own,
# because GitHub cancels a run that waits in a group, and a push checks only its own commits.
concurrency:
  group: reqgate-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/reqgate@v0.2.0
