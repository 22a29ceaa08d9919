"""The one definition behind the prompt, the reply's schema, the reviewer's sheet and the audit."""

from goldleaf.codebook.change import Change
from goldleaf.codebook.codebook import AROUND, Codebook, document_of
from goldleaf.codebook.field import Field, Probe
from goldleaf.codebook.loading import CodebookSource, load_codebook, parse_codebook, read_source, template
from goldleaf.codebook.renaming import Rename

__all__ = [
    "AROUND",
    "Change",
    "Codebook",
    "CodebookSource",
    "Field",
    "Probe",
    "Rename",
    "document_of",
    "load_codebook",
    "parse_codebook",
    "read_source",
    "template",
]
