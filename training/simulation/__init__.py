"""Simulated cameras, prints and screens."""
