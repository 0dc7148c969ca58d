"""The dialog in which the user says how the tables of another program are to be read."""
