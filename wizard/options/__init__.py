"""Every option, declared once. Flags, rows, questions, files and the options page come from `table`."""
