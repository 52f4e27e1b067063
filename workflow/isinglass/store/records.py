"""The identity of a table or a figure, which cannot hold one, in a JSON file beside its numbers.

The record also holds each file's checksum, since figures and results are copied and restored apart.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from isinglass.store.files import atomic_write
from isinglass.store.identity import Identity, content_digest

SUFFIX = ".identity.json"


def write_record(path: Path, identity: Identity, files: Iterable[Path]) -> None:
    checksums = {file.name: content_digest(file) for file in files}
    record = {"identity": identity.digest, "files": checksums, **identity.parts}
    with atomic_write(path) as stream:
        stream.write(json.dumps(record, indent=1).encode() + b"\n")


def read_record(path: Path, files: Iterable[Path]) -> tuple[str, Identity]:
    """The digest and its parts. Raises a ValueError unless `files` are the ones that the record was written for."""
    try:
        record = json.loads(path.read_bytes())
        digest, checksums = record.pop("identity"), dict(record.pop("files"))
        identity = Identity(**record)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"{path} is damaged") from error
    for file in files:
        if checksums.get(file.name) != content_digest(file):
            raise ValueError(f"{file} is not the file that {path.name} describes")
    return digest, identity
