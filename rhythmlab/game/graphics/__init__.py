"""What every stage draws with: colours, text, the HUD and effects."""
