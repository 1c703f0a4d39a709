"""The floor view: the supervisor's desk."""
