# Add to .gitlab-ci.yml. Set the CI/CD variable REDLINE_URL to the address of your Linux build of
# redline, and put your own image and command in the job that takes the screenshots.
stages: [capture, check, report]

default:
  image: buildpack-deps:stable

.redline:
  before_script:
    - curl -fsSL "$REDLINE_URL" -o /usr/local/bin/redline && chmod +x /usr/local/bin/redline
    # Name the branch, so that the run carries it.
    - git checkout -B "$CI_COMMIT_REF_NAME"

capture:
  stage: capture
  script:
    - make screenshots
  artifacts:
    paths: [captures]

check:
  extends: .redline
  stage: check
  parallel: 4
  script:
    - redline check --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --report "shards/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [shards]

report:
  extends: .redline
  stage: report
  when: always
  dependencies: [check]
  script:
    - redline import shards/*
  after_script:
    - redline report --out redline-report
  artifacts:
    when: always
    paths: [redline-report]
    reports:
      junit: redline-report/junit.xml
