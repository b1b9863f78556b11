"""A decoded picture, and the plain operations on it that every measure shares."""
