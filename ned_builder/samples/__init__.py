"""Sheets to semantic classes and their queries, under both protocols."""
