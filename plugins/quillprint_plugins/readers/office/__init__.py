"""The files of word processors, and presentations."""
