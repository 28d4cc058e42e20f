"""Scoring against gold keyphrases: metrics, significance, cross-validation and their display."""
