from types import SimpleNamespace

from runtwice.books.staff import Role, Signer
from runtwice.features.staff.actions import add_person, list_staff, make_first_manager
from runtwice.features.staff.log import read_log

PINS = {"Manager 1": "1117", "Supervisor 1": "2227", "Supervisor 2": "3337", "Dealer 0417": "4447"}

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


def floor_of(ledger):
    """Supervisor 1, whether or not the ledger has staff."""
    found = (Signer(each.name, each.role, each.id) for each in list_staff(ledger) if each.name == FLOOR.name)
    return next(found, FLOOR)


def alone_on_the_staff(ledger, name=FLOOR.name):
    """Unless there are staff. This person is then the manager, and with nobody else, no control binds them."""
    if not list_staff(ledger):
        make_first_manager(ledger, name, PINS[name])


def manager_of(ledger):
    found = (Signer(each.name, each.role, each.id) for each in list_staff(ledger) if each.role is Role.MANAGER)
    return next(found, None)
