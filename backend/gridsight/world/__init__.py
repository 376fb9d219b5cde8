"""The grid: its format, its sparse MDP and its presets."""
