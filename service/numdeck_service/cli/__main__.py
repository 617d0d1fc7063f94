"""Runs the command as `python -m numdeck_service.cli`."""

from numdeck_service.cli import main

if __name__ == "__main__":  # not in a spawned worker, which imports this module again
    main()
