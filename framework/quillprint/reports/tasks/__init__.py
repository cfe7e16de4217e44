"""What each task puts on its report. Each has a module with `QUESTION`, `LIMITS` and `sheet`."""
