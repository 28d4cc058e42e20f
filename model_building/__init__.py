"""Builds the bundled model, and measures its design. Not part of the package."""
