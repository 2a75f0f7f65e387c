"""What is asked for: variables, the env file, presets and an existing rc, and how they are layered."""
