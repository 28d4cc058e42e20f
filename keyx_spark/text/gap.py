"""Flags for what stands between a token and the one before it."""

# Seen by the scanner.
FULL_STOP, NEWLINE, COMMA, OPEN, CLOSE, QUOTE, SYMBOL, BULLET = (1 << bit for bit in range(8))
# Decided from those and from the words on both sides. Each implies the ones before it.
PHRASE, SENTENCE, BLOCK = (1 << bit for bit in range(8, 11))
HEADING = 1 << 11  # the line starts with "#"
LINE_END = 1 << 12  # the line break is no wrap

PUNCTUATION = COMMA | OPEN | CLOSE | QUOTE | SYMBOL | BULLET
NEW_SENTENCE = PHRASE | SENTENCE
NEW_BLOCK = NEW_SENTENCE | BLOCK
