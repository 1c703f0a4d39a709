"""The books of a shift: the journal, the exceptions, and the close that two supervisors sign."""
