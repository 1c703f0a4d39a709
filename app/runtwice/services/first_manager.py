"""What a window asks for as it makes a ledger's first manager."""

from dataclasses import replace
from pathlib import Path

from runtwice.books.staff import Signer
from runtwice.ledger.store.database import Ledger
from runtwice.services.backups import fit_for_backups, set_second_place
from runtwice.services.settings import room_settings, save_settings, zone_called
from runtwice.services.staff import make_first_manager


def set_up_ledger(ledger: Ledger, name: str, pin: str, zone: str, second_place: str) -> Signer:
    """A slip in any answer makes no manager. The zone and the second place for backups may be left empty."""
    zone = zone_called(zone.strip())
    folder = fit_for_backups(ledger, Path(second_place.strip())) if second_place.strip() else None
    manager = make_first_manager(ledger, name, pin)
    if zone not in ("", (settings := room_settings(ledger)).time_zone):
        save_settings(ledger, manager, replace(settings, time_zone=zone))
    if folder:
        set_second_place(ledger, folder)
    return manager
