"""The bundled components. They arrive through entry points, exactly as a stranger's do."""
