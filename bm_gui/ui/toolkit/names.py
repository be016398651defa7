"""What the model's terms are called on screen."""

from bm_gui.core.course import Course
from bm_gui.core.update import converges
from bm_gui.ui.toolkit.i18n import tr


def setting_names() -> dict[str, str]:
    return {
        "rule": tr("Rule"),
        "probability_threshold": tr("Probability threshold"),
        "order": tr("Order"),
        "cooling": tr("Cooling schedule"),
        "t0": tr("T0"),
        "t_final": tr("Final temperature"),
        "rate": tr("Cooling rate"),
        "updates_per_temperature": tr("Steps per temperature"),
        "frozen_after": tr("Stop when frozen for"),
        "max_steps": tr("Step limit"),
        "seed": tr("Random seed"),
    }


def rule_names() -> dict[str, str]:
    return {
        "gibbs": tr("Gibbs"),
        "metropolis": tr("Metropolis"),
        "half-threshold": tr("Half threshold"),
        "fixed-threshold": tr("Fixed threshold"),
    }


def order_names() -> dict[str, str]:
    return {"random": tr("Random"), "sweep": tr("Sweep")}


def cooling_names() -> dict[str, str]:
    return {
        "geometric": tr("Geometric"),
        "log": tr("Logarithmic, ln"),
        "lg": tr("Logarithmic, lg"),
        "constant": tr("Constant"),
    }


def role_names() -> dict[str, str]:
    return {"input": tr("input"), "output": tr("output"), "visible": tr("visible"), "hidden": tr("hidden")}


def caveat(course: Course) -> str | None:
    """Why this rule and order may miss the Boltzmann distribution."""
    if converges(course):
        return None
    if course.settings.rule == "metropolis":
        return tr("Metropolis in sweep order need not reach the Boltzmann distribution.")
    return tr("A probability threshold does not give the Boltzmann distribution.")
