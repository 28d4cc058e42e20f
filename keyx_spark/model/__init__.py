"""Training, the model folder's format and the bundled model."""
