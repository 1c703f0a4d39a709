"""What leaves the ledger: the PDF documents here, and files for other programs in `exports`."""
