"""One file per extraction method, and phrase building."""
