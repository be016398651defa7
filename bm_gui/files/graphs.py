"""From a graph that networkx has read to its Max-Cut problem."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bm_gui.core.messages import Cancelled, InputError
from bm_gui.core.network import MAX_MAGNITUDE, check_size
from bm_gui.files.imported import max_cut
from bm_gui.files.link_list import Entries
from bm_gui.files.text import as_number
from bm_gui.problems.max_cut import MaxCut

WEIGHT_KEYS = ("weight", "value")  # Newman's and Gephi's GML files say value


def graph_problem(format: str, parse: Callable[[], Any]) -> MaxCut:
    """Max-Cut of the networkx graph that `parse` returns. Links in both directions, or repeated, add up."""
    try:
        graph = parse()
    except (Cancelled, InputError):
        raise
    except Exception as error:  # on a damaged file, networkx lets almost any exception through
        raise InputError("The {format} file is damaged: {cause}", format=format, cause=str(error)[:200]) from error
    check_size(len(graph))
    index = {node: place for place, node in enumerate(graph)}
    labels = [str(attributes.get("label", node)) for node, attributes in graph.nodes(data=True)]
    names = next((names for names in (labels, list(map(str, graph))) if len(set(names)) == len(graph)), None)
    edges = graph.edges(data=True)
    default = graph.graph.get("edge_default")
    defaults = default if isinstance(default, dict) else {}
    entries = Entries(
        np.array([index[first] for first, _, _ in edges], np.int32),
        np.array([index[second] for _, second, _ in edges], np.int32),
        np.array([_weight(first, second, defaults | given) for first, second, given in edges], np.float64),
    )
    return max_cut(format, len(graph), entries, names)


def _weight(first: object, second: object, attributes: dict[str, object]) -> float:
    given = {str(key).lower(): value for key, value in attributes.items()}
    value = next((given[key] for key in WEIGHT_KEYS if key in given), 1)
    weight = as_number(str(value))
    if weight is None or not abs(weight) <= MAX_MAGNITUDE:
        raise InputError(
            "The link from {first} to {second} has the weight {value!r}, which is not a finite number.",
            first=first,
            second=second,
            value=value,
        )
    return weight
