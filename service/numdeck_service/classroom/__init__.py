"""The games in a browser: play pages, printable sheets and the LTI tool."""
