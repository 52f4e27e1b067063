"""The config, the jobs and the needs of the density-of-states study."""
