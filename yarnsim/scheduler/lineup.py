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
        self._stale: Contender | None = None  # the head of a chain
        self._needs_rebuild = False

    def ordered(self) -> vec[Contender]:
        if len(self.members) > 1:
            self.settle()
        return self.members

    def settle(self) -> None:
        """Brings all members' keys and places up to date."""
        if self.policy.is_volatile:
            for each in self.everyone:
                self.disturb(each)
        if not self.is_total:
            self._rebuild()
        item = self._stale
        self._stale = None
        while item is not None:
            item.is_stale = False
            self.policy.rank(item)
            if item.lead != item.lead:  # an app whose size-based weight is still zero, and which does not compete yet
                item.tier = _UNRANKED
            self._shift(item)
            following = item.next_stale
            item.next_stale = None
            item = following

    def disturb(self, item: Contender) -> None:
        """Notes a change to something that the item's key depends on."""
        if not item.is_stale:
            item.is_stale = True
            if self.is_total:
                item.next_stale = self._stale
                self._stale = item
            else:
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
            self._unchain(item)
        item.is_stale = True  # so that changes to it cost nothing until it joins again
        self._needs_rebuild = True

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
        self._stale = None
        self._needs_rebuild = True
        for item in self.everyone:
            item.next_stale = None
            item.forget_key()
        for item in members:
            item.tier = _UNRANKED
            item.is_stale = False
        for position in range(len(members) - 1, -1, -1):  # so that the first is ranked first, and little has to move
            self.disturb(members[position])

    def _unchain(self, item: Contender) -> None:
        if self._stale is item:
            self._stale = item.next_stale
        else:
            before = self._stale
            while before is not None and before.next_stale is not item:
                before = before.next_stale
            assert before is not None
            before.next_stale = item.next_stale
        item.next_stale = None

    def _shift(self, item: Contender) -> None:
        members = self.members
        start = position = item.position
        while position + 1 < len(members):
            neighbour = members[position + 1]
            if not precedes(neighbour, item):
                break
            neighbour.position = position
            members[position] = neighbour
            position += 1
        while 0 < position <= start:
            neighbour = members[position - 1]
            if not precedes(item, neighbour):
                break
            neighbour.position = position
            members[position] = neighbour
            position -= 1
        if position != start:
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
