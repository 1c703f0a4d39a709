"""Keys and certificates, and the signatures on PDFs, files and paper. It knows nothing of any ledger."""

import warnings

warnings.filterwarnings("ignore", "DSA is deprecated")  # pyHanko imports it, and no key of ours is one
