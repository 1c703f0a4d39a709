"""One folder for each subject, with its actions, words, forms, reports, sheets and commands. None uses Qt."""
