"""Reads a checkout, or a built-in release, into a `Target`. The checkout's code is read, never run.

To add a project, write `recognise(tree)` and `read(tree)` in a module here, and list it in `locate`.
"""
