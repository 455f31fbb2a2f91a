# Sends the findings to GitHub's code scanning too.
name: reqgate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write
  security-events: write

concurrency:
  group: reqgate-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: reqgate
        uses: OWNER/reqgate@v0.1.0
      - if: ${{ !cancelled() && steps.reqgate.outputs.sarif != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.reqgate.outputs.sarif }}
          category: reqgate
