name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
    inputs:
      hours:
        description: Hours to spend on the claims and censuses
        default: "4.5"

permissions:
  contents: read

# Each night goes on from the last, so two never overlap.
concurrency:
  group: nightly

jobs:
  sweep:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache/restore@v4
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-
      - name: Climb every ladder
        timeout-minutes: 335
        env:
          HOURS: ${{ inputs.hours || '4.5' }}
        run: scripts/run verify nightly --out night --hours "$HOURS"
      - name: Show the summary
        if: always() && hashFiles('night/summary.md') != ''
        run: cat night/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: night
          key: night-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: night-${{ github.run_attempt }}
          retention-days: 14
          path: |
            night
            !night/ledger.*

  agreement:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Compare with the brute-force oracle
        run: scripts/run python scripts/agreement.py --trials 10000
