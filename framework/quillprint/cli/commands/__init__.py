"""The commands. Each is a module with `EXAMPLE`, `configure` and `run`."""
