# A job to paste into .gitlab-ci.yml. For the note on the merge request, add the CI/CD variable
# GITLAB_TOKEN: an access token with the `api` scope, masked and not protected.
#
# The job has no `rules`, so it joins the pipelines that the project already has. A rule for merge
# requests on this job alone would start a pipeline without the tests, and a merge would wait only
# for that one. If your test jobs have such rules, copy theirs.
reqgate:
  image: buildpack-deps:bookworm-scm
  variables:
    GIT_DEPTH: "0"
    REQGATE_RELEASE: https://github.com/OWNER/reqgate/releases/download/v0.2.0
  # Two jobs at once could each create a note.
  resource_group: reqgate-$CI_COMMIT_REF_SLUG
  before_script:
    - folder=$(mktemp -d) archive=reqgate-$(uname -m)-unknown-linux-musl.tar.gz
    - (cd "$folder" && curl -fsSL -O "$REQGATE_RELEASE/$archive" -O "$REQGATE_RELEASE/$archive.sha256")
    - (cd "$folder" && sha256sum -c "$archive.sha256" && tar -xzf "$archive")
    - export PATH="$folder:$PATH"
  script:
    - reqgate ci
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
