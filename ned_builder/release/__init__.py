"""Writing, loading, verifying and exporting a release."""
