id: 44444444-4444-4444-8444-444444444444
cwd: /tmp/demo/shop
git_root: /tmp/demo/shop
repository: example/shop
host_type: github
branch: retries
client_name: github/cli
name: Plan the ledger
user_named: false
summary_count: 0
fork_count: 0
created_at: 2026-12-31T21:53:24.303Z
updated_at: 2026-12-31T21:53:25.426Z
