# docs/reference/ci.md describes these jobs and their variables. They need GitLab 16.1 or later, and an image with git and
# Node 20.19 or later. They have no `rules`, so they join the pipelines that the project has, and start none of their own.

# Runs the checks and judges them.
.evidence:
  image: node:24
  variables:
    GIT_DEPTH: "0"
  script:
    # git checks what it fetches against the commit's id. Nothing comes from a cache, which any pipeline can replace.
    - &install |
      : "${EVIDENCE_REPOSITORY:?Set it to the git URL of evidence}" "${EVIDENCE_COMMIT:?Set it to the full id of a commit of evidence}"
      evidence=$(mktemp -d)
      git -C "$evidence" init --quiet
      git -C "$evidence" fetch --quiet --depth=1 "$EVIDENCE_REPOSITORY" "$EVIDENCE_COMMIT"
      git -C "$evidence" checkout --quiet FETCH_HEAD
      env -u EVIDENCE_HISTORY_TOKEN -u EVIDENCE_COMMENT_TOKEN -u EVIDENCE_SIGNING_KEY -u GITLAB_TOKEN sh "$evidence/ci/build.sh"
    - node "$evidence/packages/cli/dist/bin.cjs" ci prepare
    - node "$evidence/packages/cli/dist/bin.cjs" ci judge
  artifacts:
    when: always
    expose_as: Evidence
    paths: [.evidence/out/, .evidence/handover/]
    exclude: [".evidence/out/**/fix.patch*"] # A fixer's patch is not masked.
    reports:
      junit: .evidence/out/gates.xml
      codequality: .evidence/out/code-quality.json

# Records the gate's run and posts its comment. It alone holds tokens that can write, so it runs nothing of the project's.
.evidence-publish:
  stage: .post
  image: node:24
  when: always
  inherit:
    default: [tags]
  variables:
    # For an empty folder. With `none`, a runner would keep what a merge request's job left there.
    GIT_STRATEGY: clone
    GIT_CHECKOUT: "false"
    GIT_DEPTH: "1"
    GIT_SUBMODULE_STRATEGY: none
  before_script: []
  after_script: []
  cache: []
  environment:
    name: evidence
    action: access
  script:
    - *install
    - node "$evidence/packages/cli/dist/bin.cjs" ci publish

# Extend this too if the project has no `workflow: rules`, and its jobs ask for merge request pipelines by their own.
.evidence-merge-requests:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
