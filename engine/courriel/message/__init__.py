"""From a rendered mail to the checked, final bytes that go on the wire."""
