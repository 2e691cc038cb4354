"""Files and pictures that go into and out of a chat."""
