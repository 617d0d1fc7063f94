"""Fuzz one target under atheris: `python -m tests.soak.fuzz TARGET SECONDS`.

The corpus grows from run to run in build/fuzz/TARGET/, and an input that fails is saved beside it.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["numdeck_service", "tomllib"]):
    from numdeck_service.variants import catalogue
    from tests.soak.fuzz_targets import TARGETS

HANG_SECONDS = 5


def read_presets_once():
    """Parsing the same presets for every input would take nearly all of the time."""
    read_file = catalogue.read_file
    presets = {path: read_file(path) for path in catalogue.variant_files(catalogue.PRESETS)}
    catalogue.read_file = lambda path: presets.get(path) or read_file(path)


def fuzz(name, seconds):
    target, folder = TARGETS[name], Path("build/fuzz", name)
    corpus, words = folder / "corpus", folder / "words"
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(target.seeds):
        (corpus / f"seed-{index}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words)
    words.write_text("".join(f'"{word}"\n' for word in escaped))

    flags = {
        "max_total_time": seconds,
        "timeout": HANG_SECONDS,
        "max_len": target.longest,
        "dict": words,
        "artifact_prefix": f"{folder}/",
        "verbosity": 0,
        "print_final_stats": 1,
    }
    atheris.Setup([name, str(corpus), *(f"-{k}={v}" for k, v in flags.items())], target.check)
    atheris.Fuzz()


if __name__ == "__main__":
    read_presets_once()
    fuzz(*sys.argv[1:])
