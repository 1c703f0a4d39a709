"""A hand and its result in words: the verdict, the payouts, the consent, the rules and the arithmetic."""

from collections.abc import Iterator

from runtwice.books.statement import ApprovalProof
from runtwice.core.hand import Agreement, Hand
from runtwice.core.language import _, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Award, Pot, Result, Verdict
from runtwice.core.rule_set import Topic
from runtwice.ui.kit.form import Tone
from runtwice.ui.kit.notes import Note, Section
from runtwice.wording.explanation import grounds, headline, pot_arithmetic
from runtwice.wording.rules import rule_book
from runtwice.wording.terms import dotted, edition, half_name, proof_name, seat_name


def verdict(hand: Hand, result: Result | None, approval: ApprovalProof | None = None) -> Note:
    if result is None:
        return Note(_("No verdict"), _("The hand had not got far enough for one."))
    tone: Tone = "warn"
    if result.verdict is Verdict.ALLOWED and not (result.by_ruling or hand.first_board_only):
        tone = "good"
    elif result.verdict is Verdict.REFUSED and not result.payable:
        tone = "bad"
    words = " ".join(grounds(hand, result))
    signed = _("The floor's word was {how}.").format(how=proof_name(approval)) if approval else ""
    sign = {"good": "✓", "bad": "✗"}.get(tone, "⚠")
    return Note(f"{sign} {headline(hand, result)}", words, signed, tone=tone)


def payouts(hand: Hand, result: Result | None) -> Iterator[Section]:
    """The totals first: they are what a player remembers."""
    if result is None:
        return
    if not result.paid:
        yield Section(_("Not paid"), [_unpaid(hand, result, pot) for pot in result.pots])
        return
    totals = []
    for seat in result.seats:
        back = _("with {amount} given back").format(amount=hand.money(seat.returned)) if seat.returned else ""
        if seat.won or seat.returned:
            detail = back if seat.won else _("given back")
            totals.append(Note(seat_name(hand, seat.seat), detail=detail, figure=hand.money(seat.won + seat.returned)))
    yield Section(_("Total to each seat"), totals)
    for pot in reversed(result.pots):
        awards = [
            Note(
                text=seat_name(hand, award.seat), detail=_won_with(result, pot, award), figure=hand.money(award.amount)
            )
            for award in pot.awards
        ]
        yield Section(pot_name(pot.number, len(result.pots)), awards, hand.money(pot.amount))
    if deducted := sum(pot.deducted for pot in result.pots):
        yield Section(_("The house"), [Note(text=_("Deducted"), figure=hand.money(deducted))])


def _unpaid(hand: Hand, result: Result, pot: Pot) -> Note:
    name = sentence(pot_name(pot.number, len(result.pots)))
    return Note(name, detail=sentence(seats_named(pot.seats)), figure=hand.money(pot.amount))


def _won_with(result: Result, pot: Pot, award: Award) -> str:
    if result.by_ruling:
        return _("Named by the floor")
    if not pot.contested:
        return _("Nobody else is in it")
    return dotted(_("Board {run}").format(run=award.run), half_name(award.half) if award.half else "", award.hand)


def showdowns(result: Result | None) -> dict[str, Award]:
    """Each winning hand that the table can light up, from the main pot on."""
    pots = result.pots if result and not result.by_ruling else ()
    return {
        dotted(_("Seat {seat}").format(seat=award.seat), _won_with(result, pot, award)): award
        for pot in pots
        for award in pot.awards
        if result and pot.contested
    }


def consent_and_rules(hand: Hand, result: Result | None) -> Iterator[Section]:
    if result and not result.by_ruling and not hand.double_board and (hand.agreement or result.runs > 1):
        asked = [Note(_("“{question}”").format(question=result.question))] if result.question else []
        pots = [_consent(hand, result, pot) for pot in result.pots if pot.contested]
        yield Section(_("Who agreed to which pot"), asked + pots)
    book = rule_book(hand.rules, hand.currency)
    cited = _cited(hand, result) if result else set()
    rules = {topic: Note(cite, text) for topic, (cite, text) in book.items()}
    yield Section(_("Cited in this hand"), [rules[topic] for topic in Topic if topic in cited])
    others = [book[topic] for topic in Topic if topic not in cited]
    source = Note(edition(hand.rules), detail=hand.rules.source, facts=others)
    yield Section(_("The other rules of that day"), [source])


def _consent(hand: Hand, result: Result, pot: Pot) -> Note:
    name, agreement = sentence(pot_name(pot.number, len(result.pots))), hand.agreement or Agreement()
    if agreement.pots is not None and pot.number not in agreement.pots:
        return Note(name, _("Not part of the agreement."), figure=hand.money(pot.amount))
    groups = {
        _("✓ Yes"): [seat for seat in pot.seats if seat in agreement.yes],
        _("✗ No"): [seat for seat in pot.seats if seat in agreement.no],
        _("No answer"): [seat for seat in pot.seats if seat not in agreement.yes + agreement.no],
    }
    facts = [(said, ", ".join(seat_name(hand, seat) for seat in seats)) for said, seats in groups.items() if seats]
    return Note(name, figure=hand.money(pot.amount), facts=facts)


def _cited(hand: Hand, result: Result) -> set[Topic]:
    """Every rule that has a citation which the verdict or an odd chip gives."""
    cites = {reason.cite for reason in result.reasons}
    cites |= {division.cite for pot in result.pots for division in pot.divisions if any(division.odd)}
    topics = {topic for topic in Topic if hand.rules.cite(topic) in cites}
    if hand.agreement and not result.reasons:
        topics |= {Topic.CONSENT, Topic.ALL_IN}
    if hand.agreement and hand.agreement.pots:
        topics.add(Topic.SIDE_POTS)
    return topics | ({Topic.FIRST_BOARD} if hand.first_board_only else set())


def divisions(hand: Hand, result: Result | None) -> Iterator[Section]:
    stakes = [(_("Seat {seat}").format(seat=seat.seat), _stake(hand, seat.seat, result)) for seat in hand.seats]
    stakes += [(_("In the middle"), hand.money(pot.amount)) for pot in hand.middle]
    yield Section(_("On the table"), [Note(facts=stakes)] if stakes else [], hand.money(hand.total))
    if result is None:
        return
    yield Section("", [Note(text=warning.message, tone="warn") for warning in result.warnings])
    for pot in reversed(result.pots):
        steps = Note(text="\n".join(pot_arithmetic(hand, result, pot)))
        hands = [
            Note(text=seat_name(hand, award.seat), detail=_won_with(result, pot, award), cards=award.cards)
            for award in pot.awards
            if award.cards and pot.contested
        ]
        yield Section(pot_name(pot.number, len(result.pots)), [steps, *hands], hand.money(pot.amount))


def _stake(hand: Hand, number: int, result: Result | None) -> str:
    seat, back = hand.seat(number), result.returned.get(number) if result else 0
    return dotted(
        seat.name,
        _("put in {amount}").format(amount=hand.money(seat.put_in)),
        _("{amount} dead").format(amount=hand.money(seat.dead)) if seat.dead else "",
        _("{amount} unmatched, so it goes back").format(amount=hand.money(back)) if back else "",
        _("folded") if seat.folded else _("dead hand") if seat.mucked else _("all-in") if seat.all_in else "",
    )
