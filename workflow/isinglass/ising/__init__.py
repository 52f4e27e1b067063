"""The two-dimensional Ising ferromagnet: samples, observables and exact results."""
