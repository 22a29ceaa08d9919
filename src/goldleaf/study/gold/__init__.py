"""People's answers, and the label that counts for each row."""
