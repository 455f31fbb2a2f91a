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

# By commit, so that a run for an older one cannot cancel the run that waits for the newest.
concurrency:
  group: reqgate-comment-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}-${{ github.event.workflow_run.head_sha }}

jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      contains(fromJSON('["success", "failure", "timed_out"]'), github.event.workflow_run.conclusion)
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
        continue-on-error: true
        with:
          name: reqgate-report
          path: ${{ runner.temp }}/saved
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # A run that ended before reqgate started saved nothing, and the old verdict must still go.
      - if: steps.find.outputs.number != ''
        run: |
          mkdir -p "$RUNNER_TEMP/saved"
          report=$RUNNER_TEMP/saved/report.json
          if [ ! -e "$report" ]; then
            echo '{"reqgate_report": 1, "could_not_run": "The check saved no report; see its log"}' >"$report"
          fi
      - if: steps.find.outputs.number != ''
        uses: OWNER/reqgate@v0.2.0
        with:
          report: ${{ runner.temp }}/saved/report.json
          pull-request: ${{ steps.find.outputs.number }}
