"""One module per suite, each with a function `measure(bench)` that yields tables."""
