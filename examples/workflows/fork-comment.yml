# For pull requests from forks, step two: post the report that fork-check.yml saved. This job can
# write, so it checks nothing out and runs nothing from the fork.
name: reqgate comment

on:
  workflow_run:
    workflows: [reqgate check]
    types: [completed]

permissions:
  actions: read
  contents: read
  pull-requests: write

concurrency:
  group: reqgate-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure"]'), github.event.workflow_run.conclusion)
    runs-on: ubuntu-latest
    steps:
      # The event lists no pull request for a fork, and the report's own word cannot be taken.
      # A run that a later push has overtaken finds none.
      - id: find
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          SHA: ${{ github.event.workflow_run.head_sha }}
        run: |
          number=$(gh api --method GET "repos/$GITHUB_REPOSITORY/pulls" -f head="$HEAD" \
            --jq 'map(select(.head.sha == env.SHA))[0].number // empty')
          echo "number=$number" >>"$GITHUB_OUTPUT"
      - if: steps.find.outputs.number != ''
        uses: actions/download-artifact@v7
        with:
          name: reqgate-report
          path: ${{ runner.temp }}/saved
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - if: steps.find.outputs.number != ''
        uses: OWNER/reqgate@v0.1.0
        with:
          report: ${{ runner.temp }}/saved/report.json
          pull-request: ${{ steps.find.outputs.number }}
