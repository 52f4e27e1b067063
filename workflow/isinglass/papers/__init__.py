"""Each paper's figures and published numbers."""
