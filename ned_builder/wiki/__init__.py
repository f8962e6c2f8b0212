"""All MediaWiki knowledge: dumps, prose, templates, tables, infoboxes and the API."""
