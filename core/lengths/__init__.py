"""The scale spectrum, and the periods that it shows."""
