id: 11111111-1111-4111-8111-111111111111
cwd: /tmp/demo/shop
git_root: /tmp/demo/shop
repository: example/shop
host_type: github
branch: retries
client_name: github/cli
name: Raise the retry limit for refunds to five
user_named: false
summary_count: 0
fork_count: 0
created_at: 2026-12-31T21:47:38.412Z
updated_at: 2026-12-31T21:53:07.695Z
