# A policy for a pull request template that the author ticks. A code owner then approves as usual.
# Copy it, or write `extends: starter-pull-request` and change what differs.
# Copy starter-pull-request.md to the `template` path below.
checklists:
  pull-request:
    template: .github/pull_request_template.md
    filled-by: author
    placeholders: "#xxx"
    items:
      issue: { match: "Fixes #xxx" }
      tests: { match: added or updated tests }
      tests-pass: { match: tests pass }
      docs: { match: updated the documentation }
      changelog: { match: changelog entry }
      title: { match: title follows }
      dco: { match: Signed-off-by }
      no-todo: { match: no TODO }
    sections:
      kind: { under: Kind of change, tick: exactly-one }

checks:
  codeowner: {}

  # These bots write their own description. Their pull requests still need an approval.
  template:
    unless: &bots { author: ["dependabot[bot]", "renovate[bot]"] }

  summary:
    uses: section-filled
    title: Summary
    unless: *bots
    with: { heading: Summary, words: 3 }

  issue:
    uses: issue-link
    title: Linked issue
    verifies: issue
    only-if-ticked: true

  tests:
    uses: file-updated
    title: Tests
    verifies: tests
    only-if-ticked: true
    with:
      files: ["**/{test,tests,spec,__tests__}/**", "**/*{.,_}{test,spec}.*", "**/test_*"]

  tests-pass:
    uses: ci-result
    title: Tests pass
    verifies: tests-pass
    only-if-ticked: true
    # Replace `test` with the name of your CI job.
    with: { name: test, source: github-actions }

  docs:
    uses: file-updated
    title: Documentation
    verifies: docs
    only-if-ticked: true
    with:
      files: [docs/**, "**/README.md"]

  changelog:
    uses: file-updated
    title: Changelog
    verifies: changelog
    only-if-ticked: true
    with: { files: CHANGELOG.md }

  title:
    uses: message-format
    title: Title
    verifies: title
    only-if-ticked: true
    with: { in: title, format: conventional-commits }

  dco:
    uses: message-format
    title: Signed-off-by
    verifies: dco
    only-if-ticked: true
    with: { in: commits, format: dco }

  no-todo:
    uses: added-lines
    title: TODO comments
    verifies: no-todo
    only-if-ticked: true
    with:
      in: ["**", "!**/*.md"]
      must-not-match: '(#|//|/\*|<!--)\s*(TODO|FIXME)\b'
