"""What is done to documents before they are counted."""
