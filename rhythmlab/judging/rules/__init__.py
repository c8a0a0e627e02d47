"""Rule sets as data, and the policies that they name."""
