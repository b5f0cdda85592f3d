# Save as .github/workflows/screenshots.yml. Set the repository variable REDLINE_URL to the address of
# your Linux build of redline, and put your own command in the step that takes the screenshots.
name: Screenshots
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
env:
  BRANCH: ${{ github.head_ref || github.ref_name }}
  REDLINE_URL: ${{ vars.REDLINE_URL }}

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Name the branch, so that the run carries it
        run: git checkout -B "$BRANCH"
      - name: Install Redline
        run: sudo curl -fsSL "$REDLINE_URL" -o /usr/local/bin/redline && sudo chmod +x /usr/local/bin/redline
      - name: Take the screenshots into captures/
        run: make screenshots
      - run: redline check --report redline-report
      - if: ${{ !cancelled() }}
        run: cat redline-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: redline-report
          path: redline-report
