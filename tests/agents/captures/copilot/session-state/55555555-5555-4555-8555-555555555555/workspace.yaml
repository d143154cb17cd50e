id: 55555555-5555-4555-8555-555555555555
cwd: /tmp/demo/shop
git_root: /tmp/demo/shop
repository: example/shop
host_type: github
branch: retries
client_name: github/cli
name: Wait a moment
user_named: false
summary_count: 0
fork_count: 0
created_at: 2026-12-31T21:56:07.646Z
updated_at: 2026-12-31T21:56:16.766Z
