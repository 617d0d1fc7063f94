"""Writing a variant as a file."""

import tomlkit

from numdeck_service.variants.catalogue import AnyGame


def as_toml(game: AnyGame) -> str:
    """A variant file with every option. It has no `name`, so it takes that of its file."""
    options = {name: _rows_inline(value) for name, value in game.options.to_dict().items()}
    document = tomlkit.document().add(tomlkit.comment(game.name))
    document.update({"description": game.description, game.kind: options})
    return tomlkit.dumps(document)


def _rows_inline(value: object) -> object:
    """Lay out a list of tables with one to a line, and not with a heading for each."""
    if not (value and isinstance(value, list) and isinstance(value[0], dict)):
        return value
    rows = tomlkit.array().multiline(True)
    for fields in value:
        row = tomlkit.inline_table()
        row.update(fields)
        rows.append(row)
    return rows
