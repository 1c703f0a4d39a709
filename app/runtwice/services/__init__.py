"""One function for each use case, and one transaction for each function. Roles are enforced here."""
