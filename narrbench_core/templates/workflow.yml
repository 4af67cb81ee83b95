# Make this job a required check, and a failed check or a regression blocks the merge.
# It needs baselines/main.json in the repository: narrbench run --llm --save-baseline main
# Add the judge's key twice under Settings > Secrets and variables: for Actions and for Dependabot,
# whose pull requests see only its own secrets. Do not skip the job for them: a skip counts as a pass.
name: narrbench

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install narrbench and the app
        run: pip install -r requirements.txt
      # --llm runs the safety judge. Without its key the step exits 3, and never passes.
      - name: Keep the dictionaries that narrbench derives
        uses: actions/cache@v4
        with:
          path: ~/.cache/narrbench
          key: narrbench-${{ hashFiles('requirements.txt') }}
          restore-keys: narrbench-
      - name: Gate
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: >-
          narrbench run --llm --compare main --html reports/report.html
          --junit reports/junit.xml --markdown reports/summary.md
      - name: Explain a missing key
        if: failure() && github.secret_source != 'Actions'
        run: >-
          echo "::notice::Pull requests from Dependabot or a fork get no Actions secrets.
          If the key is missing, add it under Settings > Secrets and variables > Dependabot,
          or push the fork's commits to a branch of this repository."
      - name: Summarise
        if: always() && hashFiles('reports/summary.md') != ''
        run: cat reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: narrbench-report
          path: reports/
