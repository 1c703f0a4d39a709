"""The strict forms in which RunTwice stores hands, results and rule sets."""
