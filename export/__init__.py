"""Writing model files. Needs the `export` extra."""
