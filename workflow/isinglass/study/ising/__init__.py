"""The config, the jobs and the needs of sampling."""
