"""What every stage runs on: fingerprints, atomic writes and shards."""
