"""Learning from recorded episodes, with every line of working."""
