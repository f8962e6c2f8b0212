"""Published methods, and the corpus features that they share. None reads a dislike."""
