"""Training the two-stage face finder from the boxes and points of a larger detector."""
