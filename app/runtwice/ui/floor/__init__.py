"""The floor supervisor's window. A screen is a presenter, which has no Qt, and a page that draws it."""
