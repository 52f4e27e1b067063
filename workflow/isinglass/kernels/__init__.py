"""What compiled loops share: compilation, random words and vector lanes."""
