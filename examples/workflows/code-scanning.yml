# Sends the findings to GitHub's code scanning too.
name: reqgate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  actions: read # upload-sarif needs it in a private repository
  contents: read
  pull-requests: write
  security-events: write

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
      - id: reqgate
        uses: OWNER/reqgate@v0.2.0
      - if: ${{ !cancelled() && steps.reqgate.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.reqgate.outputs.sarif }}
          category: reqgate
