"""Sheets and answer keys for paper: the `order`, its `deals`, and the `pages` that show them."""
