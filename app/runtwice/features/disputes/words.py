"""A dispute in words: its stage, its held chips, and what the register keeps."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import assert_never

from runtwice.books.custody import by_seat
from runtwice.books.debts import HOUSE
from runtwice.books.disputes import Dispute, DisputeStep, Duty, disputes_in
from runtwice.books.entry import Entry
from runtwice.books.payloads import (
    DisputeAdvanced,
    DisputeFiled,
    DisputeOpened,
    DisputeOutcome,
    DisputePayload,
    DisputeStage,
    Erasure,
    Released,
)
from runtwice.books.record import HandRecord, Status
from runtwice.books.settings import Settings
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed
from runtwice.core.money import Cents, spoken
from runtwice.core.pots import pot_name
from runtwice.core.result import Result
from runtwice.core.rule_settings import Topic
from runtwice.features.rules.words import rule_book
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.values import cents
from runtwice.output.form import Remark
from runtwice.output.terms import dotted, on_the_clock, party_name, seat_label, stage_name
from runtwice.output.text import Tone


def standing(dispute: Dispute) -> str:
    """A dispute's stage in words. One whose hold has all been released is open again."""
    if dispute.is_withdrawn:
        return _("Appeal withdrawn") if dispute.appeal else _("Withdrawn")
    released = dispute.stage is DisputeStage.HELD and not dispute.held
    return stage_name(DisputeStage.OPEN if released else dispute.stage)


def case_name(record: HandRecord, dispute: Dispute) -> str:
    """The hand's number, and where it has several disputes, which of them this is."""
    place = [each.id for each in record.disputes].index(dispute.id) + 1
    return record.number if len(record.disputes) == 1 else f"{record.number} ({place})"


def decision_name(record: HandRecord, dispute: Dispute, step: DisputeStep) -> str:
    """The headline of one of a dispute's `decisions`."""
    if step.stage is DisputeStage.APPEALED:
        return stage_name(step.stage)
    at_first, on_appeal = _("Decided"), _("Decided on appeal")
    if step.outcome is DisputeOutcome.WITHDRAWN:
        at_first, on_appeal = _("The complaint was withdrawn"), _("The appeal was withdrawn")
    elif step.outcome is DisputeOutcome.STANDS and record.counts:
        at_first, on_appeal = _("The payout stands"), _("On appeal, the decision stands")
    elif step.outcome is DisputeOutcome.CORRECTED and record.corrections:
        at_first, on_appeal = _("The payout is corrected"), _("On appeal, the payout is corrected")
    return on_appeal if dispute.appeal_decided and step is dispute.ruling else at_first


def topics_cited(hand: Hand, result: Result) -> set[Topic]:
    """The topics of the rules that the verdict or an odd chip rests on."""
    cites = {reason.cite for reason in result.reasons}
    cites |= {division.cite for pot in result.pots for division in pot.divisions if any(division.odd)}
    topics = {topic for topic in Topic if hand.table_rules.cite(topic) in cites}
    if hand.agreement and not result.reasons:
        topics |= {Topic.CONSENT, Topic.ALL_IN}
    if hand.agreement and hand.agreement.pots:
        topics.add(Topic.SIDE_POTS)
    return topics | ({Topic.FIRST_BOARD} if hand.first_board_only else set())


def citable_rules(hand: Hand) -> dict[str, tuple[str, str]]:
    """Each citation with its text: the rule book, the room's other rules, and the remedies for what went wrong."""
    rules = hand.table_rules
    book = {str(topic): rule for topic, rule in rule_book(rules, hand.currency).items()}
    book |= {f"own {place}": (own.cite or rules.title, own.text) for place, own in enumerate(rules.own_rules, 1)}
    remedies = (rules.remedy(each.kind, each.street) for each in hand.incidents)
    return book | {f"remedy {each.kind}": (each.cite, each.text) for each in remedies}


def why_it_waits(record: HandRecord, dispute: Dispute, settings: Settings) -> str:
    """Why a case needs attention, with each countdown, for a row of a list. It is empty if it needs none."""
    if dispute.is_open:
        waits = _("An appeal for a manager: “{said}”") if dispute.appeal else _("To decide: “{said}”")
        waits = waits.format(said=dispute.appeal.note if dispute.appeal else dispute.complaint.summary)
    else:
        decided = _("Decided: “{said}”").format(said=dispute.complaint.summary) if dispute.unreported else ""
        waits = _("Decided, with chips still to hand over") if dispute.held else decided
    return dotted(*(words for words, _tone in countdowns(dispute, settings).values()), waits)


def countdowns(dispute: Dispute, settings: Settings) -> dict[Duty, Remark]:
    """The time that is left for each of the room's deadlines. A report is asked for even where it has none."""
    now, found = datetime.now(UTC), {}
    words = {
        Duty.ACKNOWLEDGE: (_("Acknowledge within {time}"), _("Acknowledgement overdue by {time}")),
        Duty.REPORT: (_("Report within {time}"), _("Report overdue by {time}")),
        Duty.DECIDE: (_("Decide within {time}"), _("Decision overdue by {time}")),
    }
    for duty, due in dispute.duties(settings).items():
        if due:
            ahead, overdue = (each.format(time=_time_between(now, due)) for each in words[duty])
            found[duty] = Remark(overdue, Tone.BAD) if now > due else Remark(ahead, Tone.WARN)
        elif duty is Duty.REPORT:
            found[duty] = Remark(_("Not reported"), Tone.BAD)
    return found


def _time_between(now: datetime, due: datetime) -> str:
    """The time left or overdue, in words. It is rounded down, so that there is never less time than it says."""
    hours, minutes = divmod(max(1, abs(due - now) // timedelta(minutes=1)), 60)
    if hours >= 72:
        return _("{days} days").format(days=hours // 24)
    parts = {_("{} h"): hours, _("{} min"): minutes if hours < 6 else 0}
    return " ".join(unit.format(count) for unit, count in parts.items() if count)


def report_state(dispute: Dispute, settings: Settings) -> str:
    if reported_at := dispute.filing.reported_at:
        return on_the_clock(settings, reported_at)
    return _("Not reported") if dispute.over_threshold else _("No")


def video_state(dispute: Dispute, settings: Settings) -> str:
    if not dispute.video_unsaved:
        return _("Saved") if dispute.filing.video_saved else _("None to save")
    return _("Overdue") if dispute.video_overdue(settings.video_days, datetime.now(UTC)) else _("Not saved yet")


def register_facts(dispute: Dispute, settings: Settings) -> dict[str, str]:
    return {
        _("Reported"): report_state(dispute, settings),
        _("Case number"): dispute.filing.case_number,
        _("Camera"): dispute.filing.camera,
        _("Save the video by"): on_the_clock(settings, dispute.video_due(settings.video_days)),
        _("Video"): video_state(dispute, settings),
    }


def video_to_save(dispute: Dispute, settings: Settings) -> str:
    if dispute.video_unsaved:
        return _("Save video by {when}").format(when=on_the_clock(settings, dispute.video_due(settings.video_days)))
    return _("Video saved") if dispute.filing.video_saved else _("No video")


def filed_in_a_line(dispute: Dispute, settings: Settings) -> str:
    filed = dispute.filing
    reported = _("Reported {when}").format(when=report_state(dispute, settings)) if filed.reported_at else ""
    return dotted(reported, filed.case_number, video_to_save(dispute, settings), filed.camera)


def still_to_do(dispute: Dispute, settings: Settings) -> Iterator[Remark]:
    """What the register lacks, the most pressing first."""
    overdue = dispute.video_overdue(settings.video_days, datetime.now(UTC))
    if overdue:
        yield Remark(_("Video overdue"), Tone.BAD)
    yield from countdowns(dispute, settings).values()
    if dispute.video_unsaved and not overdue:
        yield Remark(_("Video to save"), Tone.WARN)


def dispute_entry_in_words(record: HandRecord, entry: Entry, payload: DisputePayload) -> list[str]:
    """The sentences of a line in the hand's history. Some may be empty."""
    currency = record.current.payload.hand.currency
    match payload:
        case DisputeOpened():
            over = f" over {spoken(amount, currency)}" if (amount := cents(payload.amount)) else ""
            return [f"Dispute opened{over}: {payload.summary}"]
        case DisputeAdvanced():
            held, cite = spoken(cents(payload.held or "0"), currency), payload.cite and f" under {payload.cite}"
            steps = {"held": f"{held} of the pot held.", "ruled": f"Ruled{cite}.", "final": f"Made final{cite}."}
            if payload.outcome is DisputeOutcome.WITHDRAWN:
                steps["final"] = "The patron withdrew."
            elif payload.outcome and payload.stage is DisputeStage.FINAL:
                steps["final"] = f"Decided on appeal{cite}."
            kept = "The chips stay held." if payload.keeps_held else _released_by(record, entry)
            if payload.stage is DisputeStage.HELD and kept:
                return [kept, f"{held} stays held." if cents(payload.held or "0") else "", payload.note]
            return [kept, steps.get(payload.stage, "Appealed."), _hold_source(record, payload), payload.note]
        case Released():
            return [_released_by(record, entry) or "Released, but nothing was held by then.", payload.note]
        case DisputeFiled():
            earlier = disputes_in(takewhile(lambda each: each.id != entry.id, record.entries), ())
            before = next((each.filing for each in earlier if each.id == payload.dispute), None)
            return [_filing_in_words(before or DisputeFiled(payload.dispute), payload)]
        case Erasure():
            return ["The patron's details were erased." if payload.dispute else "An erased patron's name was withheld."]
    assert_never(payload)


def _hold_source(record: HandRecord, step: DisputeAdvanced) -> str:
    if step.pot:
        result = record.current.payload.result
        return f"This takes in chips from the {pot_name(step.pot, max(step.pot, len(result.pots) if result else 0))}."
    return f"This takes in chips from seat {step.seat}." if step.seat else ""


def _released_by(record: HandRecord, entry: Entry) -> str:
    given = [chips_to(record.hand, each.to) for each in record.custody.releases if each.entry.id == entry.id]
    return f"Released: {', '.join(given)}." if given else ""


def _filing_in_words(before: DisputeFiled, after: DisputeFiled) -> str:
    """What an entry changed. A history has no time zone of its own, so the time says which it is in."""

    def parts(filed: DisputeFiled) -> dict[str, str]:
        return {
            "Reported": f"{filed.reported_at:%Y-%m-%d %H:%M %Z}" if filed.reported_at else "",
            "Patron's seat": str(filed.seat or ""),
            "Acknowledged": "yes" if filed.acknowledged else "",
            "Case number": filed.case_number,
            "Camera": filed.camera,
            "Video": "saved" if filed.video_saved else "none to save" if filed.no_video else "",
        }

    old, new = parts(before), parts(after)
    changes = [
        f"{name}: {new[name] or 'taken out'}" + (f" (was {was})." if was else ".")
        for name, was in old.items()
        if was != new[name]
    ]
    return " ".join(["Filed in the dispute register.", *changes])


def receiver(record: HandRecord, seat: int | None) -> str:
    """A seat with its player's latest name, as in `Seat 3 · Player C`, or else the house or the pot."""
    if seat is None:
        return _("The pot")
    return _("The house") if seat == HOUSE else dotted(seat_label(seat), record.names.get(seat, ""))


def handed(record: HandRecord, amounts: Mapping[int | None, Cents]) -> str:
    """Amounts by seat with the players' names, such as `$60 to seat 1 (Player A) and $70 to seat 2`."""
    return _each(record, amounts, _("{amount} to {party}"))


def chips_to(
    hand: Hand | StoredHand, amounts: Mapping[int, Cents] | Mapping[int | None, Cents], word: str = "to"
) -> str:
    """Amounts by seat, such as `$60 to seat 1, $70 to seat 2`."""
    ordered = sorted(amounts.items(), key=lambda each: each[0] or 0)
    return ", ".join(f"{spoken(amount, hand.currency)} {word} {party_name(seat)}" for seat, amount in ordered if amount)


def whose(record: HandRecord, dispute: Dispute) -> str:
    """A sentence on who owns the chips that this dispute holds."""
    if record.status is Status.VOID:
        return _("The hand is void, so the floor says whose they are.")
    if record.status is Status.NO_HAND:
        return _("No hand is recorded, so the floor says whose they are.")
    claims = by_seat(record.custody.held_in(dispute.id))
    if claims.keys() <= {None}:
        return _("They are nobody's until the hand is paid.")
    return _("As the hand stands: {claims}.").format(claims=_each(record, claims, _("{amount} for {party}")))


def held_and_whose(record: HandRecord, dispute: Dispute) -> str:
    return _("{amount} is held. {whose}").format(amount=record.hand.money(dispute.held), whose=whose(record, dispute))


def _each(record: HandRecord, amounts: Mapping[int | None, Cents], words: str) -> str:
    def party(seat: int | None) -> str:
        if not seat:
            return _("the pot") if seat is None else _("the house")
        name = record.names.get(seat)
        return _("seat {seat}").format(seat=seat) + (f" ({name})" if name else "")

    ordered = sorted(amounts, key=lambda seat: seat or 0)
    return listed(words.format(amount=record.hand.money(amounts[seat]), party=party(seat)) for seat in ordered)
