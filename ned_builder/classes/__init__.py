"""The members of a coarse class, from lists, categories, infoboxes and files."""
