name: reqgate
description: Check requirements documents against each other and git history, and report on the pull request
branding: { icon: check-square, color: green }

inputs:
  token:
    description: The token for the comment, and for fetching what the checkout lacks
    default: ${{ github.token }}
  comment:
    description: Whether to post the pull-request comment
    default: "true"
  strict:
    description: Whether nits fail too
    default: "false"
  all:
    description: Whether existing findings count too
    default: "false"
  base:
    description: A revision to compare with, in place of the event's base
  rev:
    description: A revision to check, in place of HEAD
  beads:
    description: A file to take beads from, in place of the committed export
  results:
    description: JUnit XML to take test results from, with one file, folder or pattern on each line
  binary:
    description: The path of a reqgate program to use, in place of a release or a build
  working-directory:
    description: Where the repository is checked out
    default: .
  report:
    description: A report saved by an earlier run, to post instead of checking anything
  pull-request:
    description: The number of the pull request on which to post `report`

outputs:
  verdict:
    description: APPROVED or NEEDS CHANGES
    value: ${{ steps.run.outputs.verdict }}
  critical:
    description: The number of critical findings that count
    value: ${{ steps.run.outputs.critical }}
  major:
    description: The number of major findings that count
    value: ${{ steps.run.outputs.major }}
  nits:
    description: The number of nits that count
    value: ${{ steps.run.outputs.nits }}
  existing:
    description: The number of existing findings, which do not count
    value: ${{ steps.run.outputs.existing }}
  report:
    description: The path of the saved report
    value: ${{ steps.run.outputs.report }}
  sarif:
    description: The path of the SARIF file
    value: ${{ steps.run.outputs.sarif }}
  comment-url:
    description: The comment's address, if there is one
    value: ${{ steps.run.outputs.comment-url }}

# No step uses another action: a policy that requires pinned actions would stop the job for it.
runs:
  using: composite
  steps:
    - name: Find reqgate
      id: locate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/locate.sh"
      env:
        REQGATE_BINARY: ${{ inputs.binary }}
        REQGATE_ACTION_REPOSITORY: ${{ github.action_repository }}
        REQGATE_ACTION_REF: ${{ github.action_ref }}

    - name: Build reqgate
      if: steps.locate.outputs.build == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"
      env:
        REQGATE_BINARY: ${{ steps.locate.outputs.binary }}

    - name: Fetch history
      if: inputs.report == ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/deepen.sh"
      env:
        REQGATE_TOKEN: ${{ inputs.token }}
        REQGATE_BASE: ${{ inputs.base }}
        REQGATE_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        REQGATE_BEFORE: ${{ github.event.before }}

    - name: Run reqgate
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        REQGATE_BINARY: ${{ steps.locate.outputs.binary }}
        REQGATE_COMMENT: ${{ inputs.comment }}
        REQGATE_STRICT: ${{ inputs.strict }}
        REQGATE_ALL: ${{ inputs.all }}
        REQGATE_BASE: ${{ inputs.base }}
        REQGATE_REV: ${{ inputs.rev }}
        REQGATE_BEADS: ${{ inputs.beads }}
        REQGATE_RESULTS: ${{ inputs.results }}
        REQGATE_REPORT: ${{ inputs.report }}
        REQGATE_PULL_REQUEST: ${{ inputs.pull-request }}
