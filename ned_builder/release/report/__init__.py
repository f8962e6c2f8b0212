"""One offline HTML page about a release."""
