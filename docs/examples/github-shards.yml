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
  capture:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Take the screenshots into captures/
        run: make screenshots
      - uses: actions/upload-artifact@v4
        with:
          name: captures
          path: captures

  check:
    needs: capture
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - name: Name the branch, so that the run carries it
        run: git checkout -B "$BRANCH"
      - name: Install Redline
        run: sudo curl -fsSL "$REDLINE_URL" -o /usr/local/bin/redline && sudo chmod +x /usr/local/bin/redline
      - uses: actions/download-artifact@v4
        with:
          name: captures
          path: captures
      - run: redline check --shard "$SHARD/$SHARDS" --report "shards/$SHARD"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  report:
    needs: check
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
      - run: git checkout -B "$BRANCH"
      - name: Install Redline
        run: sudo curl -fsSL "$REDLINE_URL" -o /usr/local/bin/redline && sudo chmod +x /usr/local/bin/redline
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: redline import shards/*
      - if: ${{ !cancelled() }}
        run: redline report --out redline-report
      - if: ${{ !cancelled() }}
        run: cat redline-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: redline-report
          path: redline-report
