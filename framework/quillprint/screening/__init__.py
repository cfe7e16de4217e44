"""Screening a class: authorship and borrowing for every new essay, with the class as reference."""
