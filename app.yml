# The GitHub App that `diffjury serve` registers when it has no credentials. It is read only then:
# change an existing App on its settings page.
name: diffjury
description: Reviews pull requests with specialist reviewers and posts one short review.

# Only the account that owns the App can install it, so nobody else can spend your model budget.
public: false

default_permissions:
  # Fetch the code and the repository's configuration with git.
  # `write` is optional: its only use is to resolve review threads, which GitHub ties to it.
  contents: read
  # Post the summary and the review, and read replies and reactions.
  pull_requests: write
  # Report the review as a check run.
  checks: write
  # GitHub sends comments on a pull request's conversation only to Apps that can read issues.
  issues: read
  # Receive merge_group events.
  merge_queues: read
  # Look up who has write access. GitHub requires this of every App.
  metadata: read

default_events:
  # Review when a pull request is opened, pushed to, reopened or marked ready.
  - pull_request
  # Replies to inline comments.
  - pull_request_review_comment
  # A mention in the text of a review.
  - pull_request_review
  # A finding's thread that is resolved by hand, or opened again.
  - pull_request_review_thread
  # Commands and mentions in a pull request's conversation.
  - issue_comment
  # "Re-run" on the check.
  - check_run
  # "Re-run all checks".
  - check_suite
  # A required check must also report on the merge queue's commit, or the queue stalls.
  - merge_group
  # Keep what is stored in step when a repository is renamed, transferred or deleted.
  - repository
