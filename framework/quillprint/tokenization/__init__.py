"""The task `tokens`: showing how texts are read and cut into words and sentences."""
