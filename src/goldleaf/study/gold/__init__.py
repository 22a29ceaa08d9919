"""People's answers, and the label that counts for each row."""

from goldleaf.study.gold.log import Answer, Asked, append, present_asked, reviewer_named
from goldleaf.study.gold.standard import Gold, Labels, gold_of

__all__ = ["Answer", "Asked", "Gold", "Labels", "append", "gold_of", "present_asked", "reviewer_named"]
