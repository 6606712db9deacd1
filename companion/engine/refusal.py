"""The one error that people see: a stable code, and a sentence that can be translated later."""

from collections.abc import Callable


class Refusal(Exception):
    """`template` is an English gettext message with `{name}` fields, filled from `values`."""

    def __init__(self, code: str, template: str, /, **values: object) -> None:
        super().__init__(code)
        self.code = code
        self.template = template
        self.values = values

    def sentence(self, translate: Callable[[str], str] = str, show: Callable[[object], str] = str) -> str:
        shown = {
            name: value.sentence(translate, show) if isinstance(value, Refusal) else show(value)
            for name, value in self.values.items()
        }
        return translate(self.template).format(**shown)

    def __str__(self) -> str:
        return self.sentence()


def malformed(template: str, /, **values: object) -> Refusal:
    return Refusal("malformed", template, **values)
