"""Did this person write it? The task `verify`."""
