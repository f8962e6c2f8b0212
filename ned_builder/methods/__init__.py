"""Expansion methods that validate a release."""
