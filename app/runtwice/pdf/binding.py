"""Binds PDF files that reportlab wrote into one, holding only one of them at a time."""

import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO

_REFERENCE = re.compile(rb"(\d+) 0 R\b")
_PAGES, _CATALOG = 1, 2  # the bound file's own objects


def bind(files: Iterable[bytes], out: BinaryIO) -> None:
    """Each file's objects are numbered on from the last file's, and its page tree hangs under one new root."""
    out.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
    places = array("Q", [0, 0])
    trees, pages, info = [], 0, 0

    def write(number: int, body: bytes) -> None:
        places[number - 1] = out.tell()
        out.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))

    for file in files:
        shift = len(places)
        bodies = list(_objects(file))
        places.extend([0] * len(bodies))
        tree = _referred(bodies[_referred(file[file.rindex(b"trailer") :], b"/Root") - 1], b"/Pages")
        own_info = _referred(file[file.rindex(b"trailer") :], b"/Info")
        for number, body in enumerate(bodies, 1):
            if number != own_info:  # the title is free text, and refers to nothing
                body = _renumbered(body, shift)
            if number == tree:
                pages += int(body.split(b"/Count")[1].split()[0])
                body = body.replace(b"<<", b"<< /Parent %d 0 R" % _PAGES, 1)
            write(number + shift, body)
        trees.append(b"%d 0 R" % (tree + shift))
        info = own_info + shift

    write(_PAGES, b"<< /Type /Pages /Count %d /Kids [ %s ] >>" % (pages, b" ".join(trees)))
    write(_CATALOG, b"<< /Type /Catalog /Pages %d 0 R >>" % _PAGES)
    index = out.tell()
    out.write(b"xref\n0 %d\n0000000000 65535 f \n" % (len(places) + 1))
    out.writelines(b"%010d 00000 n \n" % place for place in places)
    out.write(b"trailer\n<< /Size %d /Root %d 0 R /Info %d 0 R >>\n" % (len(places) + 1, _CATALOG, info))
    out.write(b"startxref\n%d\n%%%%EOF\n" % index)


def _objects(file: bytes) -> Iterator[bytes]:
    """The body of each object, from number 1 on. reportlab writes them in that order, with one index after them."""
    index = int(file.rpartition(b"startxref")[2].split()[0])
    places = [int(place) for place in re.findall(rb"(\d{10}) 00000 n", file[index:])]
    for start, end in pairwise([*places, index]):
        yield file[start:end].partition(b" obj")[2].rpartition(b"endobj")[0].strip()


def _renumbered(body: bytes, shift: int) -> bytes:
    keys, mark, stream = body.partition(b">>\nstream")
    return _REFERENCE.sub(lambda found: b"%d 0 R" % (int(found[1]) + shift), keys) + mark + stream


def _referred(keys: bytes, key: bytes) -> int:
    return int(keys.split(key + b" ")[1].split()[0])
