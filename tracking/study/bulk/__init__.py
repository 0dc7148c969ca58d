"""Edits of many recordings at once. Each returns new recordings, and the caller saves them."""
