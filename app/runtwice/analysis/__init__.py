"""Exact odds, and patterns across hands. Nothing here pays anyone, and none of it is for a live table."""

import os

# Read when numpy loads. Our few matrix products are small: on a busy machine, threads made them many times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
