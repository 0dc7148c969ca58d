"""Showing the sections of any analysis. Nothing here knows what they are about."""
