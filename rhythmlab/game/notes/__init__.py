"""Notes as things that move and can be seen."""
