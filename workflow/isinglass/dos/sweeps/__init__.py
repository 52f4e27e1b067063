"""Many curves at once: how they are specified, computed, stored and tabulated."""
