# Runs the tests first, so that the comment shows which criteria they prove.
name: reqgate

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: reqgate-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      # The tests run in this job, and need no token.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Any runner that writes JUnit XML will do.
      - run: pipx run pytest --junitxml=reports/pytest.xml
      # Failed tests are what the comment most needs to show.
      - if: ${{ !cancelled() }}
        uses: OWNER/reqgate@v0.2.0
        with:
          results: |
            reports/*.xml
