"""The Study view: a table of all animals, and the edits of many at once."""
