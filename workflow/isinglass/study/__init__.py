"""A study as a whole: its config, its plan of files and jobs, and the command."""
