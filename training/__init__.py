"""Training code: data sets, simulation, networks and their fitting. Needs the `train` extra."""
