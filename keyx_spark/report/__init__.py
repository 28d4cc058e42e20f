"""Self-contained HTML pages. Nothing here needs Spark."""
