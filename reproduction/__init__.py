"""Regenerates the tables of the two papers that keyx implements. Run `scripts/reproduce`."""
