"""Labelled patterns: tables, arrays, images, synthetic sets and Gaussian clones."""
