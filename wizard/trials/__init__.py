"""Trials: small compiles that predict the build.

A trial uses the chosen tools with the flags that the build will give them, and adds none of its own.
`build_flags` works those flags out, `selection` says what to try, `runner` runs it, and `verdict` reports the failures.
To add a trial, write its source in `sources` and yield it from `selection`.
"""
