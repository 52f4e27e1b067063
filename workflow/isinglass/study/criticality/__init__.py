"""The config, the jobs and the needs of the critical point."""
