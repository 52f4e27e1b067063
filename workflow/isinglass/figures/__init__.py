"""Results in, a figure and its table of numbers out."""
