"""Each document's word graph and the quantities that both papers define on it."""
