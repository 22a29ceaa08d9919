"""The texts and the user's other columns."""
