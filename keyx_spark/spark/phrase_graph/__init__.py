"""The corpus's phrase graph: one vocabulary, related phrases, centrality and topics."""
