"""The card table in the browser, for open links and for an LMS's launches."""
