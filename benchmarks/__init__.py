"""What scripts/benchmark runs. Not part of the package."""
