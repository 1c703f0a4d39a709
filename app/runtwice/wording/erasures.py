"""Where a patron's details may still be after they are erased."""

from runtwice.core.language import _


def beyond_an_erasure(in_a_room: bool) -> str:
    if in_a_room:
        return _("Earlier backups and printed copies still have the details, and so may the server's own logs.")
    return _("Earlier backups and printed copies still have the details.")


def not_yet_gone() -> str:
    return _(
        "The details are erased, but a copy is still in the database's files, because another program is reading "
        "the ledger. Erase them again once it has finished."
    )
