# All read the whole index themselves. `always_run`, because the framework's list of files leaves
# out deletions.
- id: reqgate
  name: reqgate
  description: Check the staged requirements documents. Builds reqgate from source.
  entry: reqgate check --staged --quiet
  language: rust
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: reqgate-system
  name: reqgate
  description: Check the staged requirements documents, with the reqgate on PATH.
  entry: reqgate check --staged --quiet
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

# setup.py names the wheel.
- id: reqgate-wheel
  name: reqgate
  description: Check the staged requirements documents. Installs reqgate's wheel, and needs no Rust.
  entry: reqgate check --staged --quiet
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
