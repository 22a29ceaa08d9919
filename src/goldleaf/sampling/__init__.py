"""Which rows people read, and with what probability."""

from goldleaf.sampling.checks import check_probabilities, check_random
from goldleaf.sampling.counting import Sample, counted_sample
from goldleaf.sampling.design import Design, design_of, group_codes
from goldleaf.sampling.doubt import Reading, doubt_weights
from goldleaf.sampling.plan import Plan, draw_strata, in_full
from goldleaf.sampling.queue import Queue, allocate, draw_queue, inclusion_probabilities, reviewed_prefix
from goldleaf.sampling.strata import (
    NO_ROUND,
    PILOT,
    Stratum,
    asked_of,
    closed,
    projected_margin,
    read_twice,
    review_order,
    rounds_of,
    with_targets,
)

__all__ = [
    "NO_ROUND",
    "PILOT",
    "Design",
    "Plan",
    "Queue",
    "Reading",
    "Sample",
    "Stratum",
    "allocate",
    "asked_of",
    "check_probabilities",
    "check_random",
    "closed",
    "counted_sample",
    "design_of",
    "doubt_weights",
    "draw_queue",
    "draw_strata",
    "group_codes",
    "in_full",
    "inclusion_probabilities",
    "projected_margin",
    "read_twice",
    "review_order",
    "reviewed_prefix",
    "rounds_of",
    "with_targets",
]
