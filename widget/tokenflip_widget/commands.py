"""One blocking method for each command of the protocol. Its rule is in `tokenflip_rules`."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from tokenflip_rules import (
    Cause,
    Command,
    Currency,
    Degree,
    Effect,
    Entry,
    Kind,
    Reaction,
    Reason,
    Table,
    Visibility,
)
from tokenflip_rules.values import Buyers, SpendEffect, Timing

from .names import identify, player_id, player_ids


class Commands(ABC):
    """Each method returns the stored `Entry`, or raises `Refused` and changes nothing.

    A player is given by id, by name or by their character's name. With `as_`, the DM acts for that player.
    Choices are read as people type them: " Intense (Positive) " is "intense_positive".
    A spend on a roll takes the roll's id or, for dice rolled on the table, `by_hand=True`.
    """

    @property
    @abstractmethod
    def table(self) -> Table:
        """The table as this seat sees it now."""

    @abstractmethod
    def send(self, command: Mapping[str, Any] | Command) -> Entry:
        """Give any command in its protocol form."""

    def _give(self, op: str, **fields: Any) -> Entry:
        fields["as"] = fields.pop("as_", None)
        for naming_a_player in ("player", "as", "toward"):
            if op != "seat_player" and fields.get(naming_a_player) is not None:
                fields[naming_a_player] = player_id(self.table, fields[naming_a_player])
        return self.send({"op": op} | {name: value for name, value in fields.items() if value is not None})

    def _players(self, players: Iterable[str] | None) -> list[str] | None:
        return None if players is None else player_ids(self.table, players)

    def _npc(self, npc: str) -> str:
        return identify(npc, {key: [known.name] for key, known in self.table.npcs.items()})

    def _spend(self, spend: str) -> str:
        return identify(spend, {key: [known.name] for key, known in self.table.spends.items()})

    # House rules

    def configure(self, **settings: object) -> Entry:
        """Change some settings or prices: `configure(tokens_on_saves=True, prices={"boost": 2})`."""
        return self._give("configure", settings=settings)

    def use_preset(self, preset: str | int) -> Entry:
        """Replace all settings and spends: tokenflip, pool, stacking, 2014, 2024 or hero_points."""
        return self._give("use_preset", preset=preset)

    def load_rules(self, text: str) -> Entry:
        """Replace all settings and spends with a rules file's `text`. `load_rules_file` takes its path."""
        return self._give("load_rules", text=text)

    def set_spend(
        self,
        name: str,
        currency: Currency | str,
        price: int,
        effect: SpendEffect | str,
        amount: str | int | None = None,
        *,
        text: str | None = None,
        who: Buyers | str = "both",
        kinds: Iterable[Kind | str] | None = None,
        when: Timing | str = "any",
        spend: str | None = None,
    ) -> Entry:
        """Add or change a spend of the table's own: `set_spend("Second chance", "tokens", 1, "reroll")`.

        The effects are add and subtract (by an `amount` such as "1d10" or 2), reroll, reroll_best, advantage,
        disadvantage, succeed and story. `who` is players, dm or both, and `when` is before, after or any.
        To rename one, give its id or old name as `spend`.
        """
        return self._give(
            "set_spend",
            spend=spend and self._spend(spend),
            name=name,
            text=text,
            currency=currency,
            price=price,
            effect=effect,
            amount=amount,
            who=who,
            kinds=None if kinds is None else kinds.split(",") if isinstance(kinds, str) else list(kinds),
            when=when,
        )

    def remove_spend(self, spend: str) -> Entry:
        """End one of the table's own spends, given by id or name."""
        return self._give("remove_spend", spend=self._spend(spend))

    def spend(
        self,
        spend: str,
        roll: str | None = None,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Buy one of the table's own spends, given by id or name. A story needs no roll."""
        return self._give("spend", spend=self._spend(spend), roll=roll, by_hand=by_hand, story=story, as_=as_)

    # The table and its players

    def rename_table(self, name: str) -> Entry:
        """Change the name that every screen shows."""
        return self._give("rename_table", name=name)

    def seat_player(
        self,
        player: str | None = None,
        name: str | None = None,
        character: str | None = None,
        level: int = 1,
        *,
        inspiration: int = 0,
    ) -> Entry:
        """`seat_player(name="Ana", character="Lyra", level=5)`. `player` is an id of your choice."""
        sheet = None if character is None else {"name": character, "level": level}
        return self._give("seat_player", player=player, name=name, character=sheet, inspiration=inspiration)

    def seat_party(self, text: str) -> Entry:
        """Seat a sheet's rows of player, character, level and Inspiration, with tabs or commas between."""
        return self._give("seat_party", text=text)

    def level_party(self, level: int | None = None) -> Entry:
        """Bring every character to `level` or, without one, up by one."""
        return self._give("level_party", level=level)

    def set_personality(
        self,
        *,
        trait: str | None = None,
        ideal: str | None = None,
        bond: str | None = None,
        flaw: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """A player notes what their character is like. Only they and the DM see it."""
        return self._give("set_personality", trait=trait, ideal=ideal, bond=bond, flaw=flaw, as_=as_)

    def rename_player(self, player: str, name: str) -> Entry:
        """Change a player's own name. `set_character` changes their character's."""
        return self._give("rename_player", player=player, name=name)

    def remove_player(self, player: str) -> Entry:
        """Take a player off the table, and end their links."""
        return self._give("remove_player", player=player)

    def set_character(self, player: str, name: str, level: int) -> Entry:
        """Level up, name an heir or change character. Inspiration above the new level is lost."""
        return self._give("set_character", player=player, name=name, level=level)

    def follow_sheet(self, player: str, sheet: str, name: str, level: int) -> Entry:
        """`set_character` for a program that watches a sheet: refused wherever it would cost the player."""
        return self._give("follow_sheet", player=player, sheet=sheet, name=name, level=level)

    def character_died(
        self, player: str, heir: str | None = None, *, by_trait: bool = False, sheet: str | None = None
    ) -> Entry:
        """Turn the player's Inspiration into an heir's levels. `by_trait` is a death true to character."""
        return self._give("character_died", player=player, heir=heir, by_trait=by_trait, sheet=sheet)

    # Sessions and corrections

    def start_session(self, present: Iterable[str] | None = None, *, tokens: int | None = None) -> Entry:
        """Deal the pool: a token for each player `present` (default: all), unless you name the `tokens`."""
        return self._give("start_session", present=self._players(present), tokens=tokens)

    def end_session(self) -> Entry:
        """Close the session and its rolls. Proposed alterations lapse; claims wait."""
        return self._give("end_session")

    def set_present(self, player: str, present: bool = True, *, deal: bool = False) -> Entry:
        """Mark a player as here or away. With `deal`, a late arrival adds a token."""
        return self._give("set_present", player=player, present=present, deal=deal)

    def adjust_pool(self, *, players: int = 0, dm: int = 0) -> Entry:
        """Correct the pool by differences: `adjust_pool(players=1, dm=-1)` flips one token back."""
        return self._give("adjust_pool", players=players, dm=dm)

    def adjust_inspiration(self, player: str, points: int) -> Entry:
        """Correct a player's Inspiration by a difference, such as -1."""
        return self._give("adjust_inspiration", player=player, points=points)

    def clear_burden(self, player: str) -> Entry:
        """Lift one of a player's burdens."""
        return self._give("clear_burden", player=player)

    def bear_burden(self, *, as_: str | None = None) -> Entry:
        """A player uses up a burden on dice rolled by hand."""
        return self._give("bear_burden", as_=as_)

    def undo(self, entry: int | Entry) -> Entry:
        """Reverse an entry of this session, given whole or by its `seq`."""
        return self._give("undo", entry=_seq(entry))

    def add_story(self, entry: int | Entry, story: str, *, as_: str | None = None) -> Entry:
        """Tell the story of an earlier spend or award, given whole or by its `seq`."""
        return self._give("add_story", entry=_seq(entry), story=story, as_=as_)

    # Inspiration

    def award(
        self,
        player: str | None = None,
        reason: Reason | str | None = None,
        degree: Degree | str = "played",
        *,
        story: str | None = None,
        everyone: bool = False,
    ) -> Entry:
        """Award Inspiration to a player, or to `everyone` present.

        A `reason` is trait, ideal, bond or flaw (degree: played or detriment), table, or a house reason.
        """
        return self._give(
            "award", player=player, reason=reason, degree=degree, story=story, everyone=everyone
        )

    def claim(
        self,
        reason: Reason | str,
        degree: Degree | str = "played",
        *,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """A player asks for an award. It waits in `table.proposals` for `approve` or `reject`."""
        return self._give("claim", reason=reason, degree=degree, story=story, as_=as_)

    def inspire(
        self,
        roll: str | None = None,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """A player spends Inspiration to take disadvantage off a roll or, if it has none, gain advantage."""
        return self._give("inspire", roll=roll, by_hand=by_hand, story=story, as_=as_)

    def succeed(
        self,
        roll: str | None = None,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """A player spends Inspiration to make a failed roll succeed."""
        return self._give("succeed", roll=roll, by_hand=by_hand, story=story, as_=as_)

    def give(self, to: str, points: int = 1, *, story: str | None = None, as_: str | None = None) -> Entry:
        """A player hands Inspiration to another. Needs the `spend_for_others` setting."""
        return self._give("give", to=player_id(self.table, to), points=points, story=story, as_=as_)

    # Rolls

    def report_roll(
        self,
        roll: str | None = None,
        kind: Kind | str = "check",
        *,
        d20s: Iterable[int] | int | None = None,
        modifier: int = 0,
        advantage: bool = False,
        disadvantage: bool = False,
        label: str | None = None,
        skill: str | None = None,
        target: int | None = None,
        target_visible: bool = False,
        visibility: Visibility | str = "public",
        crit_at: int | None = None,
        fumble_at: int | None = None,
        lucky: bool = False,
        luck_spent: bool = False,
        minimum: int | None = None,
        maximum: int | None = None,
        advantage_dice: int | None = None,
        companion: bool = False,
        declared: Iterable[Mapping[str, Any] | Command] = (),
        rolled_at: float | None = None,
        real_dice: bool = False,
        bears_burden: bool = False,
        locked: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Open an attack, check, save, death_save or initiative roll. The entry's `roll` is its id.

        `d20s` are the natural dice in order; the server rolls any that are missing. `declared` spends, such
        as `[{"op": "advantage"}]`, are paid in the same step. `visibility` is public, private or blind.
        """
        return self._give(
            "report_roll",
            roll=secrets.token_hex(6) if roll is None else roll,
            kind=kind,
            d20s=list(d20s) if isinstance(d20s, Iterable) else d20s if d20s is None else [d20s],
            modifier=modifier,
            advantage=advantage,
            disadvantage=disadvantage,
            label=label,
            skill=skill,
            target=target,
            target_visible=target_visible,
            visibility=visibility,
            crit_at=crit_at,
            fumble_at=fumble_at,
            lucky=lucky,
            luck_spent=luck_spent,
            minimum=minimum,
            maximum=maximum,
            advantage_dice=advantage_dice,
            companion=companion,
            declared=list(declared),
            rolled_at=rolled_at,
            real_dice=real_dice,
            bears_burden=bears_burden,
            locked=locked,
            as_=as_,
        )

    def resolve_roll(self, roll: str, *, as_: str | None = None) -> Entry:
        """Let a roll stand, so that nobody can spend on it."""
        return self._give("resolve_roll", roll=roll, as_=as_)

    def lock_roll(
        self, roll: str, why: str, *, shown: Iterable[str] | None = None, as_: str | None = None
    ) -> Entry:
        """Close a roll for good. `shown` are the keys of the spends that its host has honoured."""
        return self._give(
            "lock_roll", roll=roll, why=why, shown=None if shown is None else list(shown), as_=as_
        )

    def set_visibility(self, roll: str, visibility: Visibility | str, *, as_: str | None = None) -> Entry:
        """Make a roll public, private or blind."""
        return self._give("set_visibility", roll=roll, visibility=visibility, as_=as_)

    def reopen_roll(self, roll: str) -> Entry:
        """Open a recent roll to spends again."""
        return self._give("reopen_roll", roll=roll)

    def set_target(self, roll: str, target: int, *, target_visible: bool = False) -> Entry:
        """Set a roll's DC or AC. It is the DM's secret unless `target_visible`."""
        return self._give("set_target", roll=roll, target=target, target_visible=target_visible)

    def boost(
        self,
        roll: str | None = None,
        tokens: int = 1,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Add a die for each of `tokens` to your own open check or attack."""
        return self._give("boost", roll=roll, by_hand=by_hand, tokens=tokens, story=story, as_=as_)

    def advantage(
        self,
        roll: str | None = None,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Buy advantage on your own open check or attack."""
        return self._give("advantage", roll=roll, by_hand=by_hand, story=story, as_=as_)

    def disadvantage(
        self,
        roll: str | None = None,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Buy disadvantage on an open check or attack of the other side."""
        return self._give("disadvantage", roll=roll, by_hand=by_hand, story=story, as_=as_)

    def group_flashback(
        self,
        roll: str | None = None,
        tier: int | None = None,
        *,
        by_hand: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Sway a group of some `tier` (default: your own): advantage on Persuasion or Performance."""
        return self._give("group_flashback", roll=roll, by_hand=by_hand, tier=tier, story=story, as_=as_)

    # NPCs, items and the scene

    def set_npc(
        self,
        npc: str | None = None,
        name: str | None = None,
        tier: int | None = None,
        reaction: Reaction | str | None = None,
        *,
        bond: str | None = None,
        forget: Iterable[str] | None = None,
        hidden: bool | None = None,
    ) -> Entry:
        """Add or change the NPC of that `name`, or with the id `npc`. Only the DM sees a `hidden` one.

        `forget` drops those players' own standing with them.
        The reactions are intense_negative, hostile, indifferent, friendly and intense_positive.
        """
        return self._give(
            "set_npc",
            npc=npc,
            name=name,
            tier=tier,
            reaction=reaction,
            bond=bond,
            forget=self._players(forget),
            hidden=hidden,
        )

    def remove_npc(self, npc: str) -> Entry:
        """Take an NPC, given by id or name, off the list."""
        return self._give("remove_npc", npc=self._npc(npc))

    def flashback(
        self,
        npc: str | None = None,
        to: Reaction | str | None = None,
        *,
        bond: str | None = None,
        toward: str | None = None,
        name: str | None = None,
        reaction: Reaction | str | None = None,
        tier: int | None = None,
        challenge: float | None = None,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Turn an NPC, given by id or name, `to` another reaction. The DM's may be `toward` one player.

        To introduce an NPC, give their `name` and first `reaction`, and a `tier` or `challenge`.
        A player's flashback with someone new waits in `table.proposals`.
        """
        return self._give(
            "flashback",
            npc=npc if name or npc is None else self._npc(npc),
            to=to,
            bond=bond,
            toward=toward,
            name=name,
            reaction=reaction,
            tier=tier,
            challenge=challenge,
            story=story,
            as_=as_,
        )

    def plan(
        self,
        item: str,
        npc: str,
        npc_description: str | None = None,
        *,
        magic: bool = False,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Good Planning: have had `item` all along, from `npc`. `magic` makes it a common magic item."""
        return self._give(
            "plan", item=item, npc=npc, npc_description=npc_description, magic=magic, story=story, as_=as_
        )

    def remove_item(self, item: str, *, as_: str | None = None) -> Entry:
        """Cross off an item, given by its id in `table.items` or its name."""
        names = {key: [held.name] for key, held in self.table.items.items()}
        return self._give("remove_item", item=identify(item, names), as_=as_)

    def alter_scene(
        self,
        cause: Cause | str,
        effect: Effect | str,
        *,
        burden: Iterable[str] | None = None,
        story: str | None = None,
        as_: str | None = None,
    ) -> Entry:
        """Alter the scene: a mundane, unusual or supernatural cause; a random, tenuous or lasting effect.

        A player's waits in `table.proposals`. `burden` lists who pays for stolen tokens, in order.
        """
        return self._give(
            "alter_scene", cause=cause, effect=effect, burden=self._players(burden), story=story, as_=as_
        )

    def approve(
        self,
        proposal: str,
        *,
        narration: str | None = None,
        cause: Cause | str | None = None,
        effect: Effect | str | None = None,
        surcharge: int | None = None,
        burden: Iterable[str] | None = None,
        degree: Degree | str | None = None,
        tier: int | None = None,
        challenge: float | None = None,
    ) -> Entry:
        """Approve one of `table.proposals`, regrading a claim's `degree` or an alteration's terms.

        A flashback's new NPC is of the `tier` or `challenge` that you give, or else of tier 1.
        """
        return self._give(
            "approve",
            proposal=proposal,
            narration=narration,
            cause=cause,
            effect=effect,
            surcharge=surcharge,
            burden=self._players(burden),
            degree=degree,
            tier=tier,
            challenge=challenge,
        )

    def reject(self, proposal: str) -> Entry:
        """Turn down one of `table.proposals`. Nothing is paid."""
        return self._give("reject", proposal=proposal)

    def withdraw(self, proposal: str, *, as_: str | None = None) -> Entry:
        """A player takes back their own proposal or claim."""
        return self._give("withdraw", proposal=proposal, as_=as_)

    def end_round(self, round: str | int | None = None) -> Entry:
        """End the next round, or the one of that name, once: each Random alteration may revert."""
        return self._give("end_round", round=None if round is None else str(round))

    def end_alteration(self, alteration: str) -> Entry:
        """End one of `table.alterations`."""
        return self._give("end_alteration", alteration=alteration)


def _seq(entry: int | Entry) -> int:
    return entry.seq if isinstance(entry, Entry) else entry
