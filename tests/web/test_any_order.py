"""Three phones that tap, photograph, mark, write, slip, go offline, play on, save, correct and undo, in any order.

The model knows how each deal really fell, and nothing of drafts, statements or revisions.
"""

import itertools
import json
from dataclasses import dataclass, field, replace

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.rounds import Piles, enter_round, score_round
from sweepkeeper.service.drafts import rounds
from sweepkeeper.service.drafts.proposal import Proposal
from sweepkeeper.service.drafts.rounds import Rounds
from sweepkeeper.service.drafts.steps import (
    KINDS,
    Answer,
    Begin,
    Carry,
    Count,
    Finish,
    Keep,
    Mark,
    Owner,
    Photo,
    Retract,
    Save,
    StepBatch,
    Sweep,
    Tap,
    Write,
    all_of,
)
from sweepkeeper.store.records import Entry
from sweepkeeper.tests.playing import ENDLESS, SCOPA, jpeg
from sweepkeeper.tests.views import NORTH, SOUTH, table

PHONES, SIDES, OFTEN = st.integers(0, 2), st.integers(0, 1), st.sampled_from([True, True, False])
SETTEBELLO = Card.of("7D")
PHOTO = table(NORTH, SOUTH)
ON_TOP, BELOW = list(range(24)), list(range(24, 40))  # its detections of each pile


@dataclass
class Deal:
    """What the players know of one round. The photo's upper pile is each side's in turn."""

    upper: int
    made: set = field(default_factory=set)  # the ids of the steps that were meant for it
    sweeps: int = 0  # that have reached the server, and that nobody chose to discard
    slipped: bool = False

    @property
    def round(self):
        return enter_round(SCOPA, {"piles": [NORTH, SOUTH][:: -1 if self.upper else 1]})

    @property
    def score(self):
        return score_round(SCOPA, self.round)


@dataclass
class Handset:
    name: str
    deal: int = 1  # the round on its screen
    base: str = ""
    seen: int = 0
    way: str | None = None
    shows: Proposal | None = None  # the server's last word on it
    online: bool = True
    outbox: list = field(default_factory=list)


class Evening(RuleBasedStateMachine):
    def __init__(self, store, happened):
        super().__init__()
        self.store, self.happened = store, happened
        self.link = store.matches.create(ENDLESS).link
        self.deals, self.arrived, self.ids = {}, set(), map(str, itertools.count())
        self.again = None  # an undone round whose sweeps are marked again, and the round that has them
        self.phones = [Handset(name) for name in "abc"]
        for phone in self.phones:
            self.show(phone, 1)

    def now(self):
        return Rounds(self.store, self.store.matches.get(self.link))

    def deal(self, number):
        return self.deals.setdefault(number, Deal(number % 2))

    def show(self, phone, number):
        now = self.now()
        opened = now.open(number)
        phone.way = phone.way if number == phone.deal else opened.draft.way
        phone.deal, phone.base, phone.seen = number, opened.setting.base, now.match.revision
        phone.shows = Proposal(opened.draft, opened.setting, phone.way)

    def send(self, phone, *steps, way=None, answered=True, readings=None):
        """Like the page, it chooses a way before it enters anything in it."""
        if way and KINDS[way] != KINDS.get(phone.way, KINDS[way]):
            steps = Begin(), *steps
        phone.way = way or phone.way
        stamped = [replace(step, id=step.id or next(self.ids), way=phone.way, seen=phone.seen) for step in steps]
        self.deal(phone.deal).made |= {step.id for step in stamped}
        phone.outbox.append(StepBatch(phone.deal, phone.base, stamped, phone.name, readings or {}))
        self.flush(phone, answered)

    def flush(self, phone, answered=True):
        if not phone.online:
            return
        replies = [self.deliver(batch) for batch in phone.outbox]
        if answered:
            phone.outbox.clear()
            stays = "choose" in replies[-1:] or (phone.base and "done" not in replies[-1:])
            self.show(phone, phone.deal if stays else self.now().in_play)

    def deliver(self, batch):
        deal, before = self.deal(batch.deal), self.now().open(batch.deal)
        new = [step for step in batch.steps if step.id not in self.arrived]
        self.arrived |= {step.id for step in batch.steps}
        # Whoever writes the points down was at the table, and saw every sweep.
        steps = [
            replace(it, count=it.count + deal.sweeps) if isinstance(it, Write) and not it.side else it
            for it in batch.steps
        ]
        received = rounds.receive(self.store, self.link, replace(batch, steps=steps))
        self.happened.add(
            ("undone" if before.setting.undone else "saved" if before.serial else "unsaved", received.reply)
        )
        deal.sweeps += len(all_of(Sweep, new))
        if all_of(Keep, new) and received.reply == "done" and batch.base == before.setting.base:
            deal.sweeps = before.setting.round.sweeps[0]
        elif all_of(Carry, new) and self.now().open(batch.deal).draft.sweeps[0] < before.draft.sweeps[0]:
            deal.sweeps -= 1
            self.deal(received.rounds.following(batch.deal)).sweeps += 1
            self.happened.add("carried")
        if before.setting.undone and not received.rounds.open(batch.deal).setting.undone:
            self.stop_entering_it_again(batch.deal, before.setting.round)
        return received.reply

    def stop_entering_it_again(self, number, round):
        if self.again == (number, self.now().first_unsaved):
            following = self.deal(self.now().first_unsaved)
            following.sweeps, self.again = max(0, following.sweeps - round.sweeps[0]), None

    def pile(self, phone, side):
        return sorted(self.deal(phone.deal).round.piles[side], key=str)

    def photograph(self, phone, upper, *more):
        name = next(self.ids)
        self.send(phone, Photo(name, read=True, id=name), way="camera", readings={name: PHOTO})
        self.send(phone, Owner(name, ON_TOP, upper), *(step(name) for step in more), way="camera")

    def shows_a_photo(self, phone):
        return phone.shows and not phone.outbox and KINDS.get(phone.way) == "cards" and phone.shows.cards.photographed

    @rule(at=PHONES, side=SIDES, answered=OFTEN)
    def tap_part_of_a_pile(self, at, side, answered):
        phone = self.phones[at]
        self.send(phone, *(Tap(side, card) for card in self.pile(phone, side)[:12]), way="tap", answered=answered)

    @rule(at=PHONES, side=SIDES, answered=OFTEN)
    def tap_a_whole_pile_and_save(self, at, side, answered):
        phone = self.phones[at]
        self.send(phone, *(Tap(side, card) for card in self.pile(phone, side)), Finish(side), way="tap")
        self.save(at, answered)

    @rule(at=PHONES, then_photograph=st.booleans())
    def touch_the_settebello_for_the_wrong_side(self, at, then_photograph):
        """On a photo's own result that would be a correction, which the players are free to make."""
        phone = self.phones[at]
        if phone.shows and not phone.shows.cards.photos and not phone.outbox:
            self.deal(phone.deal).slipped = True
            self.send(phone, Tap(1 - self.deal(phone.deal).upper, SETTEBELLO), way="tap")
            if then_photograph:
                self.photograph_the_table_and_save(at)

    @rule(at=PHONES)
    def photograph_the_table_and_save(self, at):
        self.photograph(self.phones[at], self.deal(self.phones[at].deal).upper)
        self.save(at, True)

    @rule(at=PHONES, slip=st.sampled_from(["names", "answer"]))
    def photograph_it_and_slip(self, at, slip):
        """The piles are named the other way in a second photo, or a card of the lower pile is called the settebello."""
        phone, upper = self.phones[at], self.deal(self.phones[at].deal).upper
        self.photograph(phone, upper, *([lambda name: Answer(name, BELOW[0], SETTEBELLO)] if slip == "answer" else []))
        if slip == "names" and self.shows_a_photo(phone):
            self.photograph(phone, 1 - upper)
        self.save(at, True)

    @rule(at=PHONES)
    def answer_truly_and_save(self, at):
        phone, deal = self.phones[at], self.deal(self.phones[at].deal)
        for question in phone.shows.questions[:1] if phone.online and not phone.outbox else ():
            self.happened.add(question.kind)
            if question.kind == "doubt":
                self.send(phone, *(Tap(int(card in deal.round.piles[1]), card) for card in question.claims))
            elif question.kind == "retaken":
                named = phone.shows.cards.photos[question.name].owners[0]
                self.send(phone, Retract([question.earlier if named == deal.upper else question.name]))
            elif question.kind == "other-way":
                self.send(phone, Begin())
            self.save(at, True)

    @rule(at=PHONES, impossible=st.booleans())
    def mark_and_save(self, at, impossible):
        phone = self.phones[at]
        marks = [Mark(award.category, award.side) for award in self.deal(phone.deal).score.awards]
        seven_of_four = [Count(name, 0, count) for name, count in (("most-cards", 4), ("most-coins", 7))]
        self.send(phone, *marks, *(seven_of_four if impossible else ()), way="marks")
        self.save(at, True)

    @rule(at=PHONES, slip=st.booleans())
    def write_and_save_at_once(self, at, slip):
        phone = self.phones[at]
        first, second = self.deal(phone.deal).score.points
        self.send(phone, Write(0, first), Write(1, second + 30 * slip), way="numbers")
        self.save(at, True)

    @rule(at=PHONES, answered=OFTEN)
    def mark_a_sweep(self, at, answered):
        if self.deal(self.phones[at].deal).sweeps < 2:  # many would make the points unlikely
            self.send(self.phones[at], Sweep(0, 1), answered=answered)

    def save(self, at, answered):
        """With no answer, the phone plays on. It saves over the sheet only where that is its main button."""
        phone = self.phones[at]
        if phone.base and (phone.outbox or phone.shows.action != "save"):
            return
        self.send(phone, Save(), answered=answered)
        if phone.outbox and not phone.base:
            phone.deal, phone.way, phone.shows = phone.deal + 1, None, None
            self.send(phone, Begin(), answered=False)
            self.happened.add("played on")

    @rule(at=PHONES)
    def lose_or_regain_the_connection(self, at):
        phone = self.phones[at]
        phone.online = not phone.online
        self.flush(phone)

    @rule(at=PHONES, back=st.integers(0, 2))
    def reload_or_open_a_round(self, at, back):
        if (phone := self.phones[at]).online:
            self.flush(phone)
            self.show(phone, max(1, self.now().in_play - back))

    @rule(at=PHONES, carry=st.booleans())
    def choose_a_version(self, at, carry):
        if (phone := self.phones[at]).online and phone.base and not phone.outbox:
            self.send(phone, Carry(0) if carry else Keep())

    @rule(back=st.integers(1, 2), regretted=st.booleans())
    def undo(self, back, regretted):
        now = self.now()
        if len(now.match.rounds) < back:
            return
        saved = now.match.rounds[-back]
        number, crops = now.deal_of(saved.serial), self.store.matches.crops(now.match, saved.serial)
        in_play = now.open(now.first_unsaved).draft
        untouched = not (in_play.begun or any(in_play.sweeps) or now.open(number).unsaved)
        rounds.undo(self.store, now.match, saved.serial)
        if regretted:
            rounds.put_back(self.store, now.match, saved.serial)
            assert self.now().match.rounds == now.match.rounds
            assert self.store.matches.crops(now.match, saved.serial) == crops
        elif back == 1 and untouched and saved.entry.round.sweeps[0]:
            self.deal(now.first_unsaved).sweeps, self.again = saved.entry.round.sweeps[0], (number, now.first_unsaved)

    @rule()
    def save_through_the_api(self):
        now = self.now()
        entry = Entry(self.deal(now.first_unsaved).round, {SETTEBELLO: "seen"})
        match, _ = rounds.save_sent_round(self.store, now.match, len(now.match.rounds) + 1, entry, None)
        self.store.matches.set_crops(match, match.rounds[-1].serial, {SETTEBELLO: jpeg()})

    @invariant()
    def each_entry_is_in_its_own_round_and_no_round_is_silently_wrong(self):
        now = self.now()
        flagged = {opened.deal_number for opened in now.unsaved()} | {now.in_play}
        for number in range(1, now.in_play + 1):
            opened, deal = now.open(number), self.deal(number)
            saved, proposal = opened.setting.saved, Proposal(opened.draft, opened.setting)
            assert {statement.id for statement in opened.draft.statements} <= deal.made
            assert deal.sweeps == (opened.draft if number in flagged else saved.round).sweeps[0]
            assert len(json.dumps(opened.row.document if opened.row else "")) < 64_000
            self.happened |= {question.kind for question in proposal.questions if question.kind == "unlikely"}
            if not saved:
                continue
            points = score_round(SCOPA, saved.round).points
            is_right = (points[0] - saved.round.sweeps[0], points[1]) == deal.score.points
            assert is_right or (deal.slipped and not all_of(Photo, opened.setting.grounds))
            if opened.draft.late and saved.checked:
                assert proposal.action == "keep"
            only_true_taps = all(isinstance(it, Tap | Finish) for it in opened.draft.statements) and not deal.slipped
            if only_true_taps and isinstance(saved.round, Piles) and deal.sweeps == saved.round.sweeps[0]:
                assert number not in flagged


def test_whatever_is_entered_stays_in_its_own_round_and_no_slip_is_saved_against_a_photo(store):
    happened = set()
    run_state_machine_as_test(
        lambda: Evening(store, happened),
        settings=settings(max_examples=40, stateful_step_count=25, phases=[Phase.generate]),
    )
    late = {("saved", "choose"), ("undone", "choose"), ("saved", "overtaken"), "played on", ("unsaved", "blocked")}
    asked = {"doubt", "retaken", "other-way", "unlikely"}
    assert happened >= {("unsaved", "done"), ("saved", "done"), ("unsaved", "unready"), *late, *asked}
