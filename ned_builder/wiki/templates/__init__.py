"""Templates: finding them in wikitext, and the words that each one shows."""
