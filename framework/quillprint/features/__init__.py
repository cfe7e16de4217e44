"""Feature matrices, and the kinds of component that make, change and compare them."""
