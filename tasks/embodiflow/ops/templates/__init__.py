"""What `init` and `upgrade` need: each format's template, and merging a workspace with one."""
