"""Results on the caller's axes, and the style of all figures."""
