"""A folder for each game, with its adapter, its templates and its scripts."""
