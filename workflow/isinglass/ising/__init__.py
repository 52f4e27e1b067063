"""The Ising ferromagnet: samples, observables and exact results."""
