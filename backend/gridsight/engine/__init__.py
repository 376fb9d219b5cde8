"""Running an experiment: its format, the loop, edits and results."""
