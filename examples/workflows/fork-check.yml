# For pull requests from forks, step one: check with a read-only token, and save the report.
# fork-comment.yml posts it.
name: reqgate check

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: reqgate
        uses: OWNER/reqgate@v0.2.0
        with:
          comment: false
      - if: ${{ !cancelled() && steps.reqgate.outputs.report != '' }}
        uses: actions/upload-artifact@v6
        with:
          name: reqgate-report
          path: ${{ steps.reqgate.outputs.report }}
          overwrite: true
