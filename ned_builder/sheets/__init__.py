"""Annotation sheets: reading, checking, filling, sharing out and merging."""
