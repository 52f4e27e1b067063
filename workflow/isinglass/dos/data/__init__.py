"""Labelled patterns for the density of states: images, synthetic sets, clones and users' files."""
