"""A hand and its result in words: the verdict, the payouts, the consent, the rules and the arithmetic."""

from collections.abc import Iterator

from runtwice.books.staff import ApprovalProof
from runtwice.core.hand import Agreement, Hand
from runtwice.core.language import _, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import AnyPot, Award, Result, Share
from runtwice.core.rule_book import Topic
from runtwice.output.notes import Note, Section
from runtwice.output.terms import counted_amount, dotted, edition, seat_label, seat_name, seat_state
from runtwice.output.text import Tone
from runtwice.wording.drop import jackpot_in_words
from runtwice.wording.explanation import every_bet_returned, pot_arithmetic
from runtwice.wording.incidents import incident_in_words, remedy_in_words
from runtwice.wording.rules import rule_book
from runtwice.wording.summary import (
    deduction_summaries,
    drop_by_kind,
    pot_amount,
    pot_summaries,
    total_summaries,
    verdict_summary,
)


def verdict(hand: Hand, result: Result | None, approval: ApprovalProof | None = None) -> Note:
    if result is None:
        return Note(_("No verdict"), _("The hand had not got far enough for one."))
    said = verdict_summary(hand, result, approval)
    return Note(said.marked_headline, " ".join(said.grounds), said.approval, tone=said.tone)


def incidents(hand: Hand) -> Section:
    told = ((incident_in_words(hand, each), remedy_in_words(hand, each)) for each in hand.incidents)
    return Section(_("What went wrong"), [Note(text=what, detail=remedy, tone=Tone.WARN) for what, remedy in told])


def jackpot(hand: Hand) -> Section:
    words = jackpot_in_words(hand)
    return Section(_("Jackpot"), [Note(text=words)] if words else [])


def payouts(hand: Hand, result: Result | None) -> Iterator[Section]:
    """The totals first: they are what a player remembers."""
    if result is None:
        return
    pots = pot_summaries(hand, result)
    if not result.decided:
        yield Section(_("Not paid"), [Note(sentence(pot.name), detail=pot.seats, figure=pot.amount) for pot in pots])
        return
    totals = [Note(total.to, detail=total.why, figure=total.amount) for total in total_summaries(hand, result).values()]
    yield Section(_("Total to each seat"), totals)
    for pot in pots:
        yield Section(
            pot.name, [Note(text=each.to, detail=each.why, figure=each.amount) for each in pot.pushes], pot.amount
        )
    if deducted := sum(pot.deducted for pot in result.pots):
        kinds = [Note(text=kind, figure=amount) for kind, amount in drop_by_kind(hand)]
        yield Section(_("The house"), [Note(text=_("Deducted"), figure=hand.money(deducted)), *kinds])
    elif not result.counted:
        yield Section(_("The house"), [Note(text=kind, figure=amount) for kind, amount in deduction_summaries(hand)])


def showdowns(hand: Hand, result: Result | None) -> dict[str, Award | Share]:
    """Each winning hand that the table can light up, from the main pot on."""
    pots = pot_summaries(hand, result) if result and not result.by_ruling else []
    pushes = [push for pot in reversed(pots) if pot.pot.contested for push in pot.pushes]
    return {dotted(seat_label(push.award.seat), push.why): push.award for push in pushes if push.award}


def consent_and_rules(hand: Hand, result: Result | None) -> Iterator[Section]:
    if result and not result.by_ruling and _was_asked(hand, result):
        asked = [Note(_("“{question}”").format(question=result.question))] if result.question else []
        pots = [_consent(hand, result, pot) for pot in result.each_pot if pot.contested]
        yield Section(_("Who agreed to which pot"), asked + pots)
    book = rule_book(hand.table_rules, hand.currency)
    cited = _cited(hand, result) if result else set()
    rules = {topic: Note(cite, text) for topic, (cite, text) in book.items()}
    yield Section(_("Cited in this hand"), [rules[topic] for topic in Topic if topic in cited])
    others = [book[topic] for topic in Topic if topic not in cited]
    source = Note(edition(hand.rules), detail=hand.rules.source, facts=others)
    yield Section(_("The other rules of that day"), [source])


def _was_asked(hand: Hand, result: Result) -> bool:
    return bool(result.question if hand.double_board else hand.agreement or result.runs > 1)


def _consent(hand: Hand, result: Result, pot: AnyPot) -> Note:
    name, agreement = sentence(pot_name(pot.number, len(result.each_pot))), hand.agreement or Agreement()
    if agreement.pots is not None and pot.number not in agreement.pots:
        return Note(name, _("Not part of the agreement."), figure=pot_amount(hand, pot))
    groups = {
        _("✓ Yes"): [seat for seat in pot.seats if seat in agreement.yes],
        _("✗ No"): [seat for seat in pot.seats if seat in agreement.no],
        _("No answer"): [seat for seat in pot.seats if seat not in agreement.yes + agreement.no],
    }
    facts = [(said, ", ".join(seat_name(hand, seat) for seat in seats)) for said, seats in groups.items() if seats]
    return Note(name, figure=pot_amount(hand, pot), facts=facts)


def _cited(hand: Hand, result: Result) -> set[Topic]:
    """Every rule that has a citation which the verdict or an odd chip gives."""
    cites = {reason.cite for reason in result.reasons}
    cites |= {division.cite for pot in result.pots for division in pot.divisions if any(division.odd)}
    topics = {topic for topic in Topic if hand.table_rules.cite(topic) in cites}
    if hand.agreement and not result.reasons:
        topics |= {Topic.CONSENT, Topic.ALL_IN}
    if hand.agreement and hand.agreement.pots:
        topics.add(Topic.SIDE_POTS)
    return topics | ({Topic.FIRST_BOARD} if hand.first_board_only else set())


def divisions(hand: Hand, result: Result | None) -> Iterator[Section]:
    stakes = [(seat_label(seat.seat), _stake(hand, seat.seat, result)) for seat in hand.seats]
    stakes += [(_("In the middle"), counted_amount(pot.amount, hand.currency)) for pot in hand.middle]
    if hand.pot_at_least:
        stakes.append((_("By the dealer's eye"), _("at least {amount}").format(amount=hand.money(hand.pot_at_least))))
    total = counted_amount(hand.total if hand.counted else None, hand.currency)
    yield Section(_("On the table"), [Note(facts=stakes)] if stakes else [], total)
    if result is None:
        return
    yield Section("", [Note(text=warning.message, tone=Tone.WARN) for warning in result.warnings])
    for pot in pot_summaries(hand, result):
        steps = Note(text="\n".join(pot_arithmetic(hand, result, pot.pot)))
        hands = [Note(text=each.to, detail=each.why, cards=each.award.cards) for each in pot.pushes if each.award]
        yield Section(pot.name, [steps, *(each for each in hands if each.cards and pot.pot.contested)], pot.amount)


def _stake(hand: Hand, number: int, result: Result | None) -> str:
    seat, back = hand.seat(number), result.returned.get(number) if result else 0
    fouled = result and every_bet_returned(hand, result)
    why = _("{amount} goes back") if fouled else _("{amount} unmatched, so it goes back")
    return dotted(
        seat.name,
        _("put in {amount}").format(amount=hand.money(seat.put_in)) if seat.put_in or not hand.middle else "",
        _("{amount} dead").format(amount=hand.money(seat.dead)) if seat.dead else "",
        why.format(amount=hand.money(back)) if back else "",
        seat_state(seat),
    )
