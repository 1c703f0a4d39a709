"""A result as JSON: what `--json` prints and the ledger keeps."""

from collections.abc import Iterable

from runtwice.core.cards import read_cards, write_cards
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import Problem
from runtwice.core.result import Award, Division, Half, Notice, Payout, Pot, Reason, Result, Step, Verdict
from runtwice.formats.input.fields import Document


def cents(written: str) -> Cents:
    """The reverse of `money.decimal`, for amounts that RunTwice itself wrote."""
    return int(written.replace(".", ""))


def write_problems(problems: Iterable[Problem]) -> Document:
    return {"errors": [{"code": each.code, "message": each.message, "where": each.where} for each in problems]}


def write_result(result: Result) -> Document:
    return {
        "verdict": str(result.verdict),
        "reasons": [
            {"code": each.code, "message": each.message, "cite": each.cite, "verdict": str(each.verdict)}
            for each in result.reasons
        ],
        "warnings": [{"code": each.code, "message": each.message} for each in result.warnings],
        "rules": result.rules,
        "runs": result.runs,
        "question": result.question,
        "payable": result.payable,
        "paid": result.paid,
        "pots": list(map(_write_pot, result.pots)),
        "seats": [
            {
                "seat": each.seat,
                "returned": decimal(each.returned),
                "won": decimal(each.won),
                "net": None if each.net is None else decimal(each.net),
            }
            for each in result.seats
        ],
    } | _those_set(by_ruling=result.by_ruling)


def _write_pot(pot: Pot) -> Document:
    return {
        "pot": pot.number,
        "amount": decimal(pot.amount),
        "deducted": decimal(pot.deducted),
        "seats": list(pot.seats),
        "awards": [
            {"run": each.run, "seat": each.seat, "amount": decimal(each.amount)}
            | _those_set(half=each.half and str(each.half), hand=each.hand, cards=write_cards(each.cards))
            for each in pot.awards
        ],
        "divisions": [
            {"step": str(each.step), "shares": list(map(decimal, each.shares)), "odd": list(map(decimal, each.odd))}
            | _those_set(cite=each.cite, run=each.run, half=each.half and str(each.half), seats=list(each.seats))
            for each in pot.divisions
        ],
    } | _those_set(followed_side_pot=pot.followed_side_pot)


def _those_set(**values: object) -> Document:
    return {key: value for key, value in values.items() if value}


def stored_result(document: Document) -> Result:
    """A result as `write_result` gave it: what was paid on the day, whatever today's code would pay."""
    return Result(
        verdict=Verdict(document["verdict"]),
        reasons=tuple(Reason(r["code"], Verdict(r["verdict"]), r["message"], r["cite"]) for r in document["reasons"]),
        warnings=tuple(Notice(each["code"], each["message"]) for each in document["warnings"]),
        rules=document["rules"],
        runs=document["runs"],
        question=document["question"],
        pots=tuple(map(_stored_pot, document["pots"])),
        seats=tuple(
            Payout(each["seat"], cents(each["returned"]), cents(each["won"]), each["net"] and cents(each["net"]))
            for each in document["seats"]
        ),
        payable=document["payable"],
        paid=document["paid"],
        by_ruling=document.get("by_ruling", False),
    )


def _stored_pot(pot: Document) -> Pot:
    return Pot(
        number=pot["pot"],
        amount=cents(pot["amount"]),
        seats=tuple(pot["seats"]),
        deducted=cents(pot["deducted"]),
        awards=tuple(map(_stored_award, pot["awards"])),
        divisions=tuple(map(_stored_division, pot["divisions"])),
        followed_side_pot=pot.get("followed_side_pot", False),
    )


def _stored_award(award: Document) -> Award:
    cards = read_cards(award.get("cards", ""))
    return Award(award["run"], award["seat"], cents(award["amount"]), _half(award), award.get("hand", ""), cards)


def _stored_division(division: Document) -> Division:
    return Division(
        step=Step(division["step"]),
        shares=tuple(map(cents, division["shares"])),
        odd=tuple(map(cents, division["odd"])),
        cite=division["cite"],
        run=division.get("run"),
        half=_half(division),
        seats=tuple(division.get("seats", ())),
    )


def _half(document: Document) -> Half | None:
    return Half(document["half"]) if "half" in document else None
