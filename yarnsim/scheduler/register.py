"""Which containers run on each node, and for each app.

Every container object has a seat, and while it runs is a link in two lists. The links are numbers in one array: a
reference is counted in the object that it points to, so relinking would fetch four neighbours from far memory.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from yarnsim.scheduler.entities import END, Container

# A seat holds a link for each list, and a link the places of its two neighbours.
_IN_APP: Final = 0
_ON_NODE: Final = 2
_OLDER: Final = 0
_NEWER: Final = 1
_SEAT_SHIFT: Final = 2
_SEAT_SIZE: Final = 1 << _SEAT_SHIFT


@final
class Register:
    def __init__(self) -> None:
        self._links = vec[i32]([END] * _SEAT_SIZE)  # an empty seat, for links to END to write to
        self._occupants = vec[Container]()
        self._vacant: i64 = END  # the head of a chain of seats

    def seat(self, container: Container) -> None:
        seat = self._vacant
        if seat == END:
            seat = self._add_seat(container)
        else:
            self._vacant = i64(self._links[seat])
            self._occupants[(seat >> _SEAT_SHIFT) - 1] = container
        container.seat = i32(seat)

    def unseat(self, container: Container) -> None:
        """For one that has left, and whose object will not be used again."""
        seat = i64(container.seat)
        self._links[seat] = i32(self._vacant)
        self._vacant = seat

    def enter(self, container: Container) -> None:
        seat, app, node = i64(container.seat), container.app, container.node
        app.newest = self._link(app.newest, seat + _IN_APP)
        app.container_count += 1
        node.newest = self._link(node.newest, seat + _ON_NODE)
        node.container_count += 1

    def leave(self, container: Container) -> None:
        seat, app, node = i64(container.seat), container.app, container.node
        app.newest = self._unlink(app.newest, seat + _IN_APP)
        app.container_count -= 1
        node.newest = self._unlink(node.newest, seat + _ON_NODE)
        node.container_count -= 1

    def seats(self) -> i64:
        """About the most containers that have run at once."""
        return len(self._occupants)

    def at(self, link: i64) -> Container:
        return self._occupants[(link >> _SEAT_SHIFT) - 1]

    def older(self, link: i64) -> i64:
        return i64(self._links[link + _OLDER])

    def listed(self, newest: i64) -> list[Container]:
        """The list that begins at this link, oldest first."""
        found: list[Container] = []
        while newest != END:
            found.append(self.at(newest))
            newest = self.older(newest)
        found.reverse()
        return found

    def _add_seat(self, container: Container) -> i64:
        self._occupants = append(self._occupants, container)
        for _ in range(_SEAT_SIZE):
            self._links = append(self._links, END)
        return len(self._links) - _SEAT_SIZE

    def _link(self, newest: i64, link: i64) -> i64:
        """Returns the list's new head, as `_unlink` does."""
        self._links[link + _OLDER] = i32(newest)
        self._links[link + _NEWER] = END
        self._links[newest + _NEWER] = i32(link)
        return link

    def _unlink(self, newest: i64, link: i64) -> i64:
        older, newer = self._links[link + _OLDER], self._links[link + _NEWER]
        self._links[i64(older) + _NEWER] = newer
        self._links[i64(newer) + _OLDER] = older
        return i64(older) if link == newest else newest
