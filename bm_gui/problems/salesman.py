"""The travelling salesman. Neuron c·N + s says that city c is stop s of the tour.

E = Σ d'_cd x_{c,s} x_{d,s+1} + A Σ (neurons on in a row or column − 1)² + constant, where d'_cd = d_cd − u_c − u_d.
A tour enters and leaves each city once, so the constants u change no tour's rank. They make it gain less to leave a
far city out, which allows a lower penalty A, and so lower barriers between tours. A valid state's energy is its length.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bm_gui.core.messages import InputError, Message
from bm_gui.core.network import MAX_MAGNITUDE, Floats, Indices, Network, State
from bm_gui.core.options import rounded
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import SUGGESTED_WORK
from bm_gui.problems.constrained import Constrained, counted, pairs_within
from bm_gui.problems.recipe import PENALTY, SEED, Parameter, Recipe, stable_random, watching_speed

MAX_CITIES = 215  # 2 N² (N − 1) links
CITIES = Parameter(Message("Cities"), int, 3, MAX_CITIES)
HOT, COLD = 0.5, 0.08  # in units of the penalty


class SalesmanRecipe(Recipe, frozen=True, tag="salesman"):
    """The cities of `distances`, or without them random ones. `penalty` is in units that suit the distances."""

    cities: int = 8
    penalty: float = 1.0
    seed: int = 0
    distances: tuple[tuple[float, ...], ...] | None = None
    coordinates: tuple[tuple[float, float], ...] | None = None

    def parameters(self) -> dict[str, Parameter]:
        if self.distances is not None:
            return {"penalty": PENALTY}
        return {"cities": CITIES, "penalty": PENALTY, "seed": SEED}

    def build(self) -> "Salesman":
        cities = CITIES.checked(self.cities)
        distances, coordinates = _random_cities(cities, self.seed) if self.distances is None else self._checked()
        reduced, constant, unit = _reduced(distances)
        penalty = self.penalty * unit
        neurons = np.arange(cities**2, dtype=np.int32).reshape(cities, cities)
        first, second = pairs_within(np.concatenate([neurons, neurons.T]))
        here, there = np.nonzero(~np.eye(cities, dtype=bool))
        legs = np.broadcast_to(0.0 - reduced[here, there, np.newaxis], (here.size, cities))
        network = Network.from_links(
            cities**2,
            np.concatenate([first, neurons[here].ravel()]),
            np.concatenate([second, np.roll(neurons, -1, axis=1)[there].ravel()]),
            np.concatenate([np.full(first.size, -2 * penalty), legs.ravel()]),
            np.full(cities**2, -2 * penalty),
            2 * penalty * cities + constant,
        )
        sweeps = int(np.clip(SUGGESTED_WORK / (200 * network.weights.nnz), 1, 200))
        settings = Settings(
            rule="metropolis",
            order="sweep",
            t0=rounded(HOT * penalty),
            t_final=rounded(COLD * penalty),
            rate=0.99,
            updates_per_temperature=sweeps * network.size,
        )
        return Salesman(
            network=network,
            recipe=self,
            grid=(cities, cities),
            settings=settings,
            speed=watching_speed(settings),
            distances=distances,
            given_coordinates=coordinates,
        )

    def _checked(self) -> tuple[Floats, Floats | None]:
        rows = self.distances or ()
        if {len(rows), len(self.coordinates or rows), *map(len, rows)} != {self.cities}:
            raise InputError("The distances and coordinates must be those of {count} cities.", count=self.cities)
        distances = np.array(rows, np.float64)
        if not (abs(distances) <= MAX_MAGNITUDE).all() or (distances != distances.T).any():
            raise InputError("The distances must be finite, and the same in both directions.")
        np.fill_diagonal(distances, 0)
        return distances, np.array(self.coordinates) if self.coordinates else None


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Salesman(Constrained):
    recipe: SalesmanRecipe
    distances: Floats
    given_coordinates: Floats | None

    @cached_property
    def coordinates(self) -> Floats:
        """Where to draw each city, with y downward. Without a map, classical scaling makes one from the distances."""
        if self.given_coordinates is not None:
            return self.given_coordinates
        centring = np.eye(len(self.distances)) - 1 / len(self.distances)
        values, vectors = np.linalg.eigh(-0.5 * centring @ self.distances**2 @ centring)
        return (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]

    def visits(self, state: State) -> State:
        """The state with a row for each city and a column for each stop."""
        return state.reshape(self.distances.shape)

    def legs(self, state: State) -> tuple[Indices, Indices]:
        """The pairs of cities at successive stops. An invalid state has some too."""
        visits = self.visits(state).astype(np.float32)
        here, there = np.nonzero(visits @ np.roll(visits, -1, axis=1).T)
        return here[here != there], there[here != there]

    def tour(self, state: State) -> Indices | None:
        """The cities in order, or None if the state is no tour."""
        return None if self.broken(state) else self.visits(state).argmax(axis=0)

    def state_of(self, tour: ArrayLike) -> State:
        """The state that visits these cities, numbered from 0, in order."""
        return np.eye(len(self.distances), dtype=np.uint8)[:, np.asarray(tour)].ravel()

    def objective(self, state: ArrayLike) -> float | None:
        """The tour's length."""
        tour = self.tour(self.network.as_state(state))
        return None if tour is None else float(self.distances[tour, np.roll(tour, -1)].sum())

    def broken(self, state: State) -> list[Message]:
        cities, stops = self.visits(state).sum(axis=1), self.visits(state).sum(axis=0)
        return counted(
            (Message("cities left out"), np.count_nonzero(cities == 0)),
            (Message("cities visited more than once"), np.count_nonzero(cities > 1)),
            (Message("stops without a city"), np.count_nonzero(stops == 0)),
            (Message("stops with several cities"), np.count_nonzero(stops > 1)),
        )

    def valid_answer(self, state: State) -> Message:
        return Message("A tour of length {length:,.12g}", length=self.objective(state))

    def valid_state(self, near: State) -> State:
        """The cities in the order of `near`, with crossings undone (2-opt)."""
        tour = np.argsort(self.visits(near).argmax(axis=1), kind="stable")
        return self.state_of(_untangled(self.distances, tour))


def _untangled(distances: Floats, tour: Indices) -> Indices:
    while True:
        following = np.roll(tour, -1)
        legs = distances[tour, following]
        gains = legs[:, np.newaxis] + legs - distances[np.ix_(tour, tour)] - distances[np.ix_(following, following)]
        first, last = divmod(int(np.triu(gains, 2).argmax()), len(tour))
        if last < first + 2 or gains[first, last] <= 1e-9 * abs(distances).max():
            return tour
        tour[first + 1 : last + 1] = tour[last:first:-1].copy()


def _reduced(distances: Floats) -> tuple[Floats, float, float]:
    """d', the constant that every tour loses by it, and the penalty that just about keeps tours valid."""
    cities = len(distances)
    others = np.where(np.eye(cities, dtype=bool), np.inf, distances)
    # Even out the cities, until each one's nearest few are at a reduced distance of about 0.
    shares = np.zeros(cities)
    for _ in range(50):
        nearest = np.sort(others - (shares[:, np.newaxis] + shares), axis=1)[:, : min(4, cities - 1)]
        shares += np.array([math.fsum(row) for row in nearest.tolist()]) / (4 * nearest.shape[1])
    # Then make a good tour's legs 0 on average, so that leaving a city out gains as little as adding one.
    tour = _untangled(distances, np.arange(cities))
    legs = distances[tour, np.roll(tour, -1)]
    shares += (math.fsum(legs) - 2 * math.fsum(shares)) / (2 * cities)
    longest = float((legs - shares[tour] - shares[np.roll(tour, -1)]).max())
    saving = _saving_of_a_gap(distances - (shares[:, np.newaxis] + shares), tour)
    unit = max(1.5 * longest, 0.7 * saving, 0.7 * math.fsum(abs(legs)) / cities) or 1.0
    # Multiples of a power of two keep whole distances exact.
    grain = math.ldexp(1.0, math.frexp(max(unit, 1e-300))[1] - 6)
    shares = np.rint(shares / grain) * grain
    return distances - (shares[:, np.newaxis] + shares), 2 * math.fsum(shares), math.ceil(unit / grain) * grain


def _saving_of_a_gap(reduced: Floats, tour: Indices) -> float:
    """An empty stop costs two penalties, but spares the way home. Here it is a city at distance 0 from all."""
    with_gap, cities = np.pad(reduced, (0, 1)), len(tour)
    paths = [_untangled(with_gap, np.insert(tour, cities * part // 16, cities)) for part in range(16)]
    return -min(math.fsum(with_gap[path, np.roll(path, -1)]) for path in paths)


def _random_cities(cities: int, seed: int) -> tuple[Floats, Floats]:
    """Each city in a cell of its own, so that no two are drawn on top of each other."""
    random = stable_random(seed)
    side = int(np.ceil(np.sqrt(3 * cities)))
    cells = np.column_stack(np.divmod(random.permutation(side**2)[:cities], side))
    coordinates = 20.0 * cells + random.randint(0, 10, (cities, 2), dtype=np.int32)
    return np.rint(np.sqrt(((coordinates[:, np.newaxis] - coordinates) ** 2).sum(axis=2))), coordinates
