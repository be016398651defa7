"""The live values of the neuron or link under the pointer."""

from bm_gui.core.fixed_point import fixed_point
from bm_gui.core.network import ROLES
from bm_gui.core.update import net_input, on_probability
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.names import role_names


def neuron_facts(frame: Frame, neuron: int) -> list[str]:
    network, on = frame.problem.network, int(frame.state[neuron])
    neighbours, weights = network.neighbours(neuron)
    net = net_input(weights, frame.state[neighbours], network.thresholds[neuron], fixed_point(network).ties[neuron])
    return [
        f"{network.name(neuron)} · {role_names()[ROLES[network.role_codes[neuron]]]}",
        tr("clamped at {state}", state=on) if neuron in frame.course.clamp else tr("state x = {state}", state=on),
        tr("threshold θ = {value}", value=number(network.thresholds[neuron], 6)),
        tr("net input I = {value}", value=number(net, 6)),
        tr("chance of on p = {value}", value=number(float(on_probability(net, frame.temperature)))),
        tr("a flip gives ΔE = {value}", value=number(net if on else -net, 6)),
    ]


def link_facts(frame: Frame, first: int, second: int, weight: float) -> list[str]:
    name = frame.problem.network.name
    return [f"{name(first)} – {name(second)}", tr("weight w = {value}", value=number(weight, 6))]
