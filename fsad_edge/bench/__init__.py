"""`fsad bench`: timing a check, stage by stage."""
