"""From the log of a failed build to its cause."""
