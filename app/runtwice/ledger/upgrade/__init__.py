"""What is done for the sake of earlier versions' ledgers, exports and drafts."""
