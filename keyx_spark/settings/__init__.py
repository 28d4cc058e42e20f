"""Every setting, defined once: a flag, a key of the config file and a keyword argument alike."""
