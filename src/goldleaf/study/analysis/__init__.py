"""Audits, agreement and estimates, with the study's design filled in."""
