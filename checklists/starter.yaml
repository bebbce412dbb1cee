# A policy for a checklist that a reviewer fills in. Copy it, or write `extends: starter` and change what differs.
# Copy starter-review.md and starter-release.md to the two `template` paths below.
# For a checklist that the author ticks, see starter-pull-request.yaml.
required:
  exempt-authors: dependabot[bot]

checklists:
  review:
    template: .github/signoff-review.md
    opener: I sign off on this change
    items:
      read: { match: read the whole change }
      tests: { match: tests pass }
      changelog: { match: changelog, paths: src/** }
      deprecations: { match: deprecated interface }
      skipped-tests: { match: skipped or disabled }
      migration: { match: database migration, paths: migrations/** }

  release:
    template: .github/signoff-release.md
    opener: I sign off on this release
    paths: VERSION
    approving-review: true
    unticked: fail
    # Replace these with your own teams.
    signers:
      qa: { members: "@example/qa" }
      security: { members: "@example/security" }
    items:
      release-notes: { match: release notes }

checks:
  codeowner: {}

  tests:
    uses: workflow-run
    title: Tests
    verifies: tests
    with:
      workflow: test.yml

  changelog:
    uses: changed-together
    title: Changelog
    verifies: changelog
    with:
      when: src/**
      also: CHANGELOG.md

  deprecations:
    uses: deprecation-table
    title: Deprecations
    verifies: deprecations
    paths: src/**
    with:
      file: docs/deprecations.md
      columns: { name: Name, last-day: Last day, replacement: Use instead }

  skipped-tests:
    uses: waiver
    title: Skipped tests
    verifies: skipped-tests
    with:
      in: test/**
      added: \b(it|test|describe)\.skip\b
      file: docs/waivers/{number}.md
      linked: true

  migration:
    uses: command
    title: Migration
    verifies: migration
    paths: migrations/**
    with:
      command: /migration-tried
      role: maintain

  release-notes:
    uses: link
    title: Release notes
    verifies: release-notes
    paths: VERSION
    with:
      what: the release notes' pull request
      item: release-notes
      url: /pull/\d+
      merged: true
