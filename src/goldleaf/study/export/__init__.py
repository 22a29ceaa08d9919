"""Files out of a study."""
