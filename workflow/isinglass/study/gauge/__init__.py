"""The config, the jobs and the needs of the gauge study."""
