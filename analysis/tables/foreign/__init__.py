"""Tables of tracks from other programs and from people: one reader, and a description of each format."""
