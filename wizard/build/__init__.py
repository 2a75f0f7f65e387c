"""Runs the user's Bazel: `verify` and `build`. Only this part of the wizard runs a checkout's code."""
