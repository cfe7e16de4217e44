"""Seeing a corpus as distances, trees and maps. The task `explore`."""
