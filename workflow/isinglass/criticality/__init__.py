"""The critical point from a network that tells cold from hot (Carrasquilla & Melko), by finite-size scaling."""
