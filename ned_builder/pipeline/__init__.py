"""The stages in order: what is stale, and redoing it."""
