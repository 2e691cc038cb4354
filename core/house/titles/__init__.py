"""The titles that people hold, and the Discord roles that come with them."""
