"""Data sets: their layouts, their splits and their faces."""
