"""The values of the open problem's recipe, in one row."""

from typing import Any

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QCheckBox, QGridLayout

from bm_gui.core.messages import InputError, Message
from bm_gui.problems.recipe import Parameter, Recipe
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.pictures.model import PictureModel
from bm_gui.ui.toolkit.fields import NumberField, whole_if_it_is
from bm_gui.ui.toolkit.i18n import number, text_of, tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Remark, column, described, label, row


class RecipeForm(Panel):
    """For recipes with these parameters. Each field is named `recipe_` and its parameter's name."""

    def __init__(self, session: Session, parameters: dict[str, Parameter]) -> None:
        super().__init__(session)
        self._model = session.part(PictureModel)
        self._fields = {name: self._field(name, parameter) for name, parameter in parameters.items()}
        self._error = Remark(name="recipe_error")
        self._error.setAlignment(Qt.AlignmentFlag.AlignCenter)
        grid, above = QGridLayout(), len(parameters) > 2
        grid.setHorizontalSpacing(theme().px(6))
        grid.setVerticalSpacing(0)
        for place, (name, field) in enumerate(self._fields.items()):
            if isinstance(field, NumberField):
                caption = label(text_of(parameters[name].label), "muted")
                grid.addWidget(caption, *((0, place) if above else (1, 2 * place)))
            grid.addWidget(field, 1, place if above else 2 * place + 1)
        self.setLayout(column(row(None, grid, None, spacing=0), self._error, margin=2, spacing=3))
        self._model.finished.connect(self._show_outcome)

    def show_problem(self) -> None:
        if (recipe := self._recipe()) is None:
            return
        self._error.say()
        for name, field in self._fields.items():
            if isinstance(field, NumberField):
                field.show_value(getattr(recipe, name))
            else:
                field.setChecked(getattr(recipe, name))

    def _recipe(self) -> Recipe | None:
        """None once another kind of problem is open, and this form is about to go."""
        recipe = self.session.problem.recipe
        return recipe if recipe is not None and recipe.parameters().keys() == self._fields.keys() else None

    def _field(self, name: str, parameter: Parameter) -> NumberField | QCheckBox:
        text = text_of(parameter.label)
        if parameter.kind is bool:
            box = described(QCheckBox(text), f"recipe_{name}", text)
            box.clicked.connect(self._rebuild)
            return box
        tip = tr(
            "{name}, from {least} to {most}", name=text, least=number(parameter.least), most=number(parameter.most)
        )
        field = described(NumberField(), f"recipe_{name}", text, tip)
        field.setMaximumWidth(theme().px(72))
        if parameter.kind is int:
            field.setStepType(NumberField.StepType.DefaultStepType)
        field.valueChanged.connect(self._rebuild)
        field.refused.connect(self._show_outcome)
        return field

    @Slot()
    def _rebuild(self) -> None:
        if (recipe := self._recipe()) is None:
            return
        # Every field is read, since this rebuild cancels one that may still be going on for another.
        try:
            changed = recipe.replace(**{name: _value(field) for name, field in self._fields.items()})
        except InputError as error:
            self._show_outcome(error)
        else:
            self._model.rebuild(Message("Change the problem"), changed)

    @Slot(object)
    def _show_outcome(self, error: InputError | None) -> None:
        self.show_problem()
        self._error.say(error)


def _value(field: NumberField | QCheckBox) -> Any:
    if isinstance(field, QCheckBox):
        return field.isChecked()
    return whole_if_it_is(field.value())
