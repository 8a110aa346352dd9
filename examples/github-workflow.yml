# Save as .github/workflows/diffjury.yml, and replace OWNER with the account that holds your copy of diffjury.
name: diffjury

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

permissions:
  contents: read # With write, the threads of fixed findings are also resolved.
  issues: read # The issues that a pull request says it closes.
  pull-requests: write

# Two runs at once on one pull request could each post a summary.
concurrency:
  group: diffjury-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: OWNER/diffjury@main
        with:
          openai-api-key: ${{ secrets.OPENAI_API_KEY }}
          fail-on: critical
