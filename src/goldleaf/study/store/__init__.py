"""The study's folder and its SQLite file."""

from goldleaf.study.store.store import CODEBOOK, DATABASE, Store, create_store, now, open_store

__all__ = ["CODEBOOK", "DATABASE", "Store", "create_store", "now", "open_store"]
