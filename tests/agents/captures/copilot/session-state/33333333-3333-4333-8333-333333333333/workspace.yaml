id: 33333333-3333-4333-8333-333333333333
cwd: /tmp/demo/shop
git_root: /tmp/demo/shop
repository: example/shop
host_type: github
branch: retries
client_name: github/cli
name: Patch the title
user_named: false
summary_count: 0
fork_count: 0
created_at: 2026-12-31T21:53:13.579Z
updated_at: 2026-12-31T21:53:14.486Z
