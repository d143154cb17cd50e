id: 22222222-2222-4222-8222-222222222222
cwd: /tmp/demo/shop
git_root: /tmp/demo/shop
repository: example/shop
host_type: github
branch: retries
client_name: github/cli
name: Ledger split
user_named: true
summary_count: 1
fork_count: 1
created_at: 2026-12-31T21:47:46.293Z
updated_at: 2026-12-31T21:50:00.147Z
