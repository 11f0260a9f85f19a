"""Training `edge`, the small two-view liveness network."""
