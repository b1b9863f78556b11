"""What pictures of results share. Each result draws itself, in its own folder."""
