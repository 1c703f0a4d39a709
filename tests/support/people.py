from types import SimpleNamespace

from runtwice.books.staff import Role, Signer
from runtwice.services.office_log import read_log
from runtwice.services.staff import add_person, make_first_manager

PINS = {"Manager 1": "1111", "Supervisor 1": "2222", "Supervisor 2": "3333", "Dealer 0417": "4444"}

# Serves on a ledger that has no staff.
FLOOR = Signer("Supervisor 1", Role.SUPERVISOR, None)


def take_on_staff(ledger):
    manager = make_first_manager(ledger, "Manager 1", PINS["Manager 1"])

    def add(name, role):
        return Signer(name, role, add_person(ledger, manager, name, role, PINS[name]).id)

    return SimpleNamespace(
        manager=manager,
        supervisor=add("Supervisor 1", Role.SUPERVISOR),
        other_supervisor=add("Supervisor 2", Role.SUPERVISOR),
        dealer=add("Dealer 0417", Role.DEALER),
    )


def office_log(ledger):
    return [each.entry for each in read_log(ledger)]
