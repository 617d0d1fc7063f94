"""Writing a variant as a file."""

import tomlkit

from numdeck_service.variants.catalogue import AnyGame


def as_toml(game: AnyGame) -> str:
    """A variant file with every option. It has no `name`, so it takes that of its file."""
    options = tomlkit.table()
    for name, value in game.options.to_dict().items():
        if value and isinstance(value, list) and isinstance(value[0], dict):
            options[name] = tomlkit.array().multiline(True)  # a row to a line, not a heading each
            options[name].extend(value)
        else:
            options[name] = value
    document = tomlkit.document().add(tomlkit.comment(game.name))
    document.update({"description": game.description, game.kind: options})
    return tomlkit.dumps(document)
