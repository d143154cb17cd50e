- id: hippo-drift
  name: hippo drift
  description: Stops a commit that removes or renames something that the docs still name.
  entry: hippo drift
  args: [--since, HEAD]
  language: python
  # A change to the code makes documents stale that are not in the commit.
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
