"""Tracking many recordings unattended, on every core."""
