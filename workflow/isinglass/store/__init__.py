"""Results on disk: HDF5, the kinds of result, their identity, and atomic files."""
