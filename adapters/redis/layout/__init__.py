"""What is kept under which key, and how it is read and written. This is a stored format."""
