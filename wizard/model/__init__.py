"""The words that every step shares: choices, findings, workarounds, the machine and the plan."""
