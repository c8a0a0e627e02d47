"""What makes the bundled art and songs."""
