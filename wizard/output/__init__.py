"""The only code that changes files."""
