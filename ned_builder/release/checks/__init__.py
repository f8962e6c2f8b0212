"""What `verify` checks. The rules are stated here anew, so that a fault of the generator shows too."""
