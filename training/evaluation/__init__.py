"""Measuring a model on labelled data. Nothing here needs PyTorch."""
