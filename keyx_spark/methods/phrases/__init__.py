"""Candidate phrases: where they occur, how often, and which are kept."""
