"""What a token may be in a phrase."""

CONTENT = 0  # anywhere, also alone; only these become keywords
MINOR = 1  # a number or a single letter: anywhere, beside a content word
LINK = 2  # a stop word that may stand inside a phrase, such as "of"
STOP = 3  # nowhere
