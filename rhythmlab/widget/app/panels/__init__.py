"""What lies under a song's screen: a row of buttons, and the panels that they open."""
