"""Each stage's parameters, as they stand in ned.toml."""
