# Runs the sign-off gate in GitHub Actions with an App's token, which can read teams. Copy it to
# .github/workflows/signoff.yml. Set the secret SIGNOFF_APP_KEY to the App's private key, the repository variable
# SIGNOFF_APP_ID to its numeric id, and SIGNOFF_PACKAGE to a git URL pinned to a commit:
#   git+https://github.com/OWNER/signoff-bot.git#COMMIT
# The pull request is read through the API. Never add a checkout: this job holds a token that can write.
# In a public repository, the Actions event policy must allow pull_request_target. See docs/github-actions.md.
name: Sign-off

on:
  pull_request_target:
    # Add `stacked` if the repository has stacked pull requests, or an upper layer can stay exempt.
    types: [opened, reopened, synchronize, edited, closed, ready_for_review, labeled, unlabeled]
  issue_comment:
  pull_request_review:
  pull_request_review_comment:
  workflow_run:
    workflows: [Tests] # The workflows whose runs your policy checks.
    types: [completed]
  workflow_dispatch:
    inputs:
      number:
        description: The pull request's number
        required: true

permissions: {}

jobs:
  publish-verdict:
    # A review on a fork's pull request gets no secrets, and a fork's run names no pull request.
    # There, a comment such as `/signoff recheck` starts the evaluation.
    # An App's comments start workflows, so the job skips what a bot does to a bot's comment.
    if: >-
      !(github.event.comment.user.type == 'Bot' && github.event.sender.type == 'Bot') && (
      github.event_name == 'pull_request_target' || inputs.number ||
      github.event.issue.pull_request || github.event.workflow_run.pull_requests[0] ||
      github.event.pull_request.head.repo.full_name == github.repository)
    runs-on: ubuntu-latest
    timeout-minutes: 10
    concurrency:
      group: signoff-${{ github.event.pull_request.number || github.event.issue.number || github.event.workflow_run.pull_requests[0].number || inputs.number }}
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install
        env:
          PACKAGE: ${{ vars.SIGNOFF_PACKAGE }}
        run: npm install --prefix "$RUNNER_TEMP/signoff" "${PACKAGE:?Set the repository variable SIGNOFF_PACKAGE.}"
      - uses: actions/create-github-app-token@v2
        id: app
        with:
          app-id: ${{ vars.SIGNOFF_APP_ID }}
          private-key: ${{ secrets.SIGNOFF_APP_KEY }}
          # Also reaches a shared policy in another repository that the App is installed on.
          owner: ${{ github.repository_owner }}
      - name: Judge and publish
        env:
          GITHUB_TOKEN: ${{ steps.app.outputs.token }}
          APP_ID: ${{ vars.SIGNOFF_APP_ID }}
          NUMBER: ${{ github.event.pull_request.number || github.event.issue.number || github.event.workflow_run.pull_requests[0].number || inputs.number }}
        # Exit code 1 means that a check blocks, which the check run shows. Only 2 is this job's own failure.
        run: |
          "$RUNNER_TEMP/signoff/node_modules/.bin/signoff" check --publish --app-id "$APP_ID" \
            "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/pull/$NUMBER" || [ $? -eq 1 ]
