"""Text for users, kept as a template and its arguments so that the window can translate it."""

from collections.abc import Callable
from functools import reduce


class Message:
    """A `str.format` template with named arguments, which may be messages too.

    The template must be a literal at the call, where the translation catalogue finds it.
    """

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template = template
        self.arguments = arguments

    def render(self, translate: Callable[[str], str] = str, fill: Callable[..., str] = str.format) -> str:
        arguments = {
            name: value.render(translate, fill) if isinstance(value, Message) else value
            for name, value in self.arguments.items()
        }
        return fill(translate(self.template), **arguments)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.render()!r})"


class InputError(Message, ValueError):
    """Bad input, with its cause."""


class Cancelled(Exception):
    """Raised by a `Progress` callback to abandon the work that called it."""


Progress = Callable[[float], None]
"""Long work calls this now and then with the fraction done."""


def no_progress(fraction: float) -> None:
    """The `Progress` of work that nobody watches."""


def listed(items: list[Message]) -> Message:
    return reduce(lambda first, second: Message("{first}; {second}", first=first, second=second), items)
