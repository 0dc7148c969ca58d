"""What the colony analysis says, draws and tabulates."""
