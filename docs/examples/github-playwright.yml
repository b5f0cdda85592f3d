# Save as .github/workflows/screenshots.yml. Set the repository variables REDLINE_URL and REDLINE_SHA256 to
# the address and the checksum of redline-linux-amd64 from a release.
# The tests import the redline.cjs that `redline init --matcher` writes.
name: Screenshots
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
# An older commit's run must not overwrite the comment of a newer one.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
env:
  BRANCH: ${{ github.head_ref || github.ref_name }}
  # The branch's own commit, to which approved captures are added, and not its merge with the base branch.
  COMMIT: ${{ github.event.pull_request.head.sha || github.sha }}
  REDLINE_URL: ${{ vars.REDLINE_URL }}
  REDLINE_SHA256: ${{ vars.REDLINE_SHA256 }}

jobs:
  check:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ env.COMMIT }}
          lfs: true
          persist-credentials: false
      - name: Name the branch, so that the run carries it
        run: git checkout -B "$BRANCH"
      - name: Install Redline
        run: |
          curl --fail --silent --show-error --location "$REDLINE_URL" --output "$RUNNER_TEMP/redline"
          echo "$REDLINE_SHA256  $RUNNER_TEMP/redline" | sha256sum --check
          sudo install "$RUNNER_TEMP/redline" /usr/local/bin/redline
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npx playwright install --with-deps chromium
      - run: npx playwright test
      - name: Report the screenshots that the tests failed on
        if: ${{ !cancelled() }}
        run: redline check --report redline-report
      - if: ${{ !cancelled() }}
        run: cat redline-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: redline-report
          path: redline-report
      - name: Comment on the pull request
        # The token of a run for a fork or for Dependabot cannot write.
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]' }}
        run: redline report --github
        env:
          GITHUB_TOKEN: ${{ github.token }}
