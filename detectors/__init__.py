"""What is on a machine. A detector lists candidates and inspects paths; it picks no winner.

To add one, write `find(host)` and `inspect(host, path, how)` in a module here, and name them in `registry`.
"""
