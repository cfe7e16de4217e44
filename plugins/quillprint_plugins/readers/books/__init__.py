"""E-books and scholarly editions."""
