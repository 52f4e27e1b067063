"""From a curve's specification to its patterns: a module with a `build` for each kind of data."""
