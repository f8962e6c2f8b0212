"""Sentences to noun-phrase mentions and counted candidates."""
