"""Sources to documents and sentences."""
