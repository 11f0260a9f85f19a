"""Tuning a model file to the captures of one site, on the device and without PyTorch."""
