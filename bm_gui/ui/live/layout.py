"""Where to draw the neurons of a network that brings no positions of its own."""

import math

import numpy as np
from scipy import sparse

from bm_gui.core.network import ROLES, Floats, Network
from bm_gui.problems.problem import Problem

MOST_IN_GRAPH = 2000
MOST_IN_GRID_GRAPH = 100
MOST_ON_SPRINGS = 100
MOST_LINKS_FOLLOWED = 50_000  # the search for paths holds the GIL, and more links tell no more about the shape
ASPECT = 2.0
PIVOTS = 24


def drawn_as_image(problem: Problem) -> bool:
    gridded = problem.grid is not None and problem.positions is None
    return problem.network.size > (MOST_IN_GRID_GRAPH if gridded else MOST_IN_GRAPH)


def needs_layout(problem: Problem) -> bool:
    """Whether `positions_for` takes long enough to belong on another thread."""
    return (
        not drawn_as_image(problem) and problem.positions is None and problem.grid is None and problem.network.size > 6
    )


def positions_for(problem: Problem) -> Floats | None:
    if drawn_as_image(problem):
        return None
    if problem.positions is not None:
        return problem.positions
    if problem.grid is not None:
        rows, columns = np.divmod(np.arange(problem.network.size, dtype=np.float64), problem.grid[1])
        return np.column_stack([rows, columns] if problem.grid[0] > 2 * problem.grid[1] else [columns, rows])
    return lay_out(problem.network)


def lay_out(network: Network) -> Floats:
    size, roles = network.size, network.role_codes
    first, second, _ = network.links
    if len(set(roles)) > 1 and first.size and (roles[first] != roles[second]).all():
        return _layers(network)
    if size <= 6 or (size <= 40 and network.link_count > size * (size - 1) / 5):
        angles = 2 * np.pi * np.arange(size) / size
        return np.column_stack([-np.sin(angles), -np.cos(angles)])
    used = slice(None, None, first.size // MOST_LINKS_FOLLOWED + 1)
    graph = sparse.csr_array((np.ones(first[used].size), (first[used], second[used])), (size, size))
    return _springs(graph) if size <= MOST_ON_SPRINGS else _evenly_spaced(_scaled_distances(graph))


def image_shape(problem: Problem) -> tuple[int, int]:
    """Rows and columns. A lattice in disguise gives itself away by the commonest gap between linked neurons."""
    if problem.grid is not None:
        return problem.grid
    size, weights = problem.network.size, problem.network.weights
    sample = weights[:500].tocoo()
    gaps = sample.col - sample.row
    counts = np.bincount(gaps[gaps > 1], minlength=1)
    columns = int(counts.argmax())
    if counts.max() < 200 or size % columns or not 1 / 16 < columns**2 / size < 16:
        columns = math.ceil(math.sqrt(size * ASPECT))
    return -(-size // columns), columns


def _layers(network: Network) -> Floats:
    """Inputs at the bottom, outputs at the top, and each long layer folded into several rows."""
    positions, top = np.empty((network.size, 2)), 0.0
    longest = max(16, math.ceil(math.sqrt(3 * network.size)))
    for role in ("output", "hidden", "visible", "input"):
        members = np.flatnonzero(network.role_codes == ROLES.index(role))
        if members.size:
            rows, columns = np.divmod(np.arange(members.size), longest)
            positions[members] = np.column_stack([columns - columns.max() / 2, top + rows])
            top += rows.max() + max(1.0, min(network.size, 2 * longest) / 7)
    return positions


def _hops(graph: sparse.csr_array, sources: Floats | None = None) -> Floats:
    from scipy.sparse.csgraph import shortest_path

    hops = shortest_path(graph, directed=False, unweighted=True, indices=sources)
    return np.where(np.isinf(hops), hops[np.isfinite(hops)].max() + 1, hops)


def _springs(graph: sparse.csr_array) -> Floats:
    import networkx

    hops = {neuron: dict(enumerate(row)) for neuron, row in enumerate(_hops(graph))}
    points = np.array(list(networkx.kamada_kawai_layout(networkx.empty_graph(len(hops)), dist=hops).values()))
    points = _on_main_axes(points - points.mean(axis=0))
    # Neurons with the same neighbours land on top of each other, so push close pairs apart.
    room = 1.4 / math.sqrt(len(points))
    points += np.random.default_rng(0).normal(scale=room / 100, size=points.shape)
    for _ in range(40):
        apart = points[:, np.newaxis] - points
        distances = np.linalg.norm(apart, axis=2, keepdims=True) + 1e-12
        points += 0.3 * (apart / distances * np.maximum(room - distances, 0)).sum(axis=1)
    return points


def _scaled_distances(graph: sparse.csr_array) -> Floats:
    """Classical scaling of the distances to a few pivots, which keeps neighbours near each other."""
    squares = _hops(graph, np.random.default_rng(0).choice(graph.shape[0], PIVOTS, replace=False)).T ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    return _on_main_axes(squares)


def _on_main_axes(points: Floats) -> Floats:
    # einsum, because a threaded BLAS call hangs if Qt forks meanwhile, as it may while the window opens.
    axes = np.linalg.eigh(np.einsum("ni,nj->ij", points, points))[1][:, :-3:-1]
    return np.einsum("ni,ij->nj", points, axes)


def _evenly_spaced(points: Floats) -> Floats:
    """Move the points, in their order along both axes, onto a honeycomb, where none hides another."""
    height = math.ceil(math.sqrt(len(points) / ASPECT))
    columns, rows = np.divmod(np.arange(len(points)), height)
    order = np.argsort(points[:, 0], kind="stable")
    order = order[np.lexsort((points[order, 1], columns))]
    positions = np.empty_like(points)
    positions[order] = np.column_stack([columns * math.sqrt(3) / 2, rows + columns % 2 / 2])
    return positions
