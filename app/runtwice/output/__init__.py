"""What a report, a form and a sheet are, and writing them to a terminal, a spreadsheet or paper."""
