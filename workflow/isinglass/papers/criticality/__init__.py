"""Beyond the papers: the critical point."""
