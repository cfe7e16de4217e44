"""Files that hold other files, and the downloads of course sites."""
