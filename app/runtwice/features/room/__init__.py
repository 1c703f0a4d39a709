"""Many tables on one ledger: joining them, syncing them, and the podium that watches them."""
