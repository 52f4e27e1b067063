"""How the walkers learn ln g and when they stop."""
