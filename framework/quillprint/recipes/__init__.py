"""Recipes: TOML files that say which components do a task, and with what options."""
