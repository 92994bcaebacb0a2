"""A queue's children in policy order.

Hadoop sorts all children afresh for every container. Here only those that ask for something stand in line, each
with a cached key. A change marks one key stale, and the next look at the order moves that one item.
"""

from typing import Final, final

from librt.vecs import append, pop, remove, vec
from mypy_extensions import i64

from yarnsim.scheduler.contender import Contender, precedes
from yarnsim.scheduler.policies import Policy
from yarnsim.scheduler.tree_set import tree_order

_UNRANKED: Final = 99  # a tier behind all others, where newcomers wait for their key


@final
class Lineup:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.everyone = vec[Contender]()  # queues by name, or runnable apps as they became runnable
        self.members = vec[Contender]()  # those that ask, sorted by their cached keys
        self.is_total = True  # otherwise even idle siblings bear on the order: see tree_set
        self._stale = vec[Contender]()
        self._needs_rebuild = False

    def ordered(self) -> vec[Contender]:
        if len(self.members) > 1:
            self.settle()
        return self.members

    def settle(self) -> None:
        """Brings all members' keys and places up to date."""
        if not self.is_total:
            self._rebuild()
        while len(self._stale) > 0:
            self._stale, item = pop(self._stale)
            item.is_stale = False
            self.policy.rank(item)
            if item.lead != item.lead:  # an app whose size-based weight is still zero, and which does not compete yet
                item.tier = _UNRANKED
            self._shift(item)

    def disturb(self, item: Contender) -> None:
        """Notes a change to something that the item's key depends on."""
        if not item.is_stale:
            item.is_stale = True
            if self.is_total:
                self._stale = append(self._stale, item)
        self._needs_rebuild = True

    def join(self, item: Contender) -> None:
        item.position = len(self.members)
        self.members = append(self.members, item)
        if self.is_total:
            item.tier = _UNRANKED
            item.is_stale = False
        self.disturb(item)

    def leave(self, item: Contender) -> None:
        members = self.members
        for position in range(item.position, len(members) - 1):
            follower = members[position + 1]
            follower.position = position
            members[position] = follower
        self.members, _ = pop(members)
        item.position = -1
        if self.is_total and item.is_stale:
            self._stale = remove(self._stale, item)
        item.is_stale = True  # so that changes to it cost nothing until it joins again

    def enrol(self, item: Contender, index: i64) -> None:
        everyone = append(self.everyone, item)
        for place in range(len(everyone) - 1, index, -1):
            everyone[place] = everyone[place - 1]
        everyone[index] = item
        self.everyone = everyone
        self._needs_rebuild = True

    def dismiss(self, item: Contender) -> None:
        """Removes an item that is not in line."""
        self.everyone = remove(self.everyone, item)
        item.is_stale = True
        self._needs_rebuild = True

    def reset(self, policy: Policy, is_total: bool) -> None:
        """Starts over, after a change that bears on every key."""
        members = self.members
        self.policy = policy
        self.is_total = is_total
        self.members = vec[Contender]()
        self._stale = vec[Contender]()
        for item in self.everyone:
            item.forget_key()
        for position in range(len(members)):
            self.join(members[position])
        self._stale = vec[Contender](reversed(list(self._stale)))  # first in line first: little has to move then

    def _shift(self, item: Contender) -> None:
        members = self.members
        position = item.position
        step: i64 = -1 if position > 0 and precedes(item, members[position - 1]) else 1
        while 0 <= position + step < len(members):
            neighbour = members[position + step]
            if precedes(item, neighbour) != (step < 0):
                break
            neighbour.position = position
            members[position] = neighbour
            position += step
        if position != item.position:
            item.position = position
            members[position] = item

    def _rebuild(self) -> None:
        if not self._needs_rebuild:
            return
        self._needs_rebuild = False
        rivals = vec[Contender](capacity=len(self.everyone))
        bystanders = vec[Contender]()
        for item in self.everyone:
            if item.is_stale:
                item.is_stale = False
                self.policy.rank(item)
            if item.competes():
                rivals = append(rivals, item)
            else:
                bystanders = append(bystanders, item)
        self._line_up(bystanders, self._line_up(tree_order(rivals), 0))

    def _line_up(self, items: vec[Contender], position: i64) -> i64:
        for item in items:
            if item.position >= 0:
                item.position = position
                self.members[position] = item
                position += 1
        return position
