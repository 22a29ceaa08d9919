"""Models' labels for the study's rows."""
