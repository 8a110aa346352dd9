# Add these jobs to your .gitlab-ci.yml, and set these CI/CD variables:
#   DIFFJURY_GIT_URL  the git address of your copy of diffjury
#   GITLAB_TOKEN      a project access token with the api scope and the Developer role (masked, not protected)
#   OPENAI_API_KEY    without it, the analyzers run alone (masked, not protected)
diffjury:
  image: node:22
  rules:
    # A fork's own pipeline has none of the variables.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $GITLAB_TOKEN
  needs: []
  # Two runs at once on one merge request could each post a summary.
  resource_group: diffjury-$CI_MERGE_REQUEST_IID
  interruptible: true
  variables:
    # diffjury fetches the commits that it needs.
    GIT_STRATEGY: none
    DIFFJURY_HOME: /tmp/diffjury
  before_script:
    - git clone --quiet --depth 1 "$DIFFJURY_GIT_URL" "$DIFFJURY_HOME"
    - node "$DIFFJURY_HOME/scripts/prepare.js"
  script:
    - >-
      node "$DIFFJURY_HOME/dist/cli/main.js" review
      "$CI_MERGE_REQUEST_PROJECT_URL/-/merge_requests/$CI_MERGE_REQUEST_IID"
      --head "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
      --post --code-quality gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# GitLab shows a merge request's Code Quality report by comparing it with the target branch's.
diffjury-baseline:
  image: node:22
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  needs: []
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
