"""The perceptual window: its estimate, the reasons to doubt it, and its picture."""
