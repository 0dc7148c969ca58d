"""The page on which one colony at a time is explored with the mouse."""
