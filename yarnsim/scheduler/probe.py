"""A look at decisions while they are made, for explanations. A probe must change nothing."""

from mypy_extensions import i64

from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.sizes import Size


class Probe:
    def before_search(self, node: Node, offer: i64) -> None:
        """The queues are about to be searched for one container, unless a limit ends the heartbeat here."""

    def victims_marked(self, app: App, size: Size, place: str | None, victims: list[Container]) -> None:
        """These will die to make room for one container, which the app wants at that place, or anywhere."""
