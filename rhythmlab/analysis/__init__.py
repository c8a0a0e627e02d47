"""From a play to an answer."""
