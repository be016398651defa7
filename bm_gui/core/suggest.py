"""Settings suggested by the weights, for whatever neither the user nor the source gives."""

import numpy as np

from bm_gui.core.messages import InputError
from bm_gui.core.network import Floats, Network
from bm_gui.core.options import new_seed
from bm_gui.core.settings import Settings

# In units of a neuron's scale. Spin glasses freeze at about 1, and little changes below a tenth of that.
HOT, COLD = 0.8, 0.12
COLD_FOR_WEAKEST = 0.25
SUGGESTED_WORK = 4e9  # steps × links touched: a suggested run of a large network lasts seconds, not hours


def suggest_temperatures(network: Network) -> tuple[float, float]:
    """T0 and T_final. They scale with the weights and are the same for a problem in bits or in spins."""
    scales, rewards = _neuron_scales(network)
    if scales.size == 0:
        return HOT, COLD
    # One huge or tiny coefficient, which reaches two neurons, must not dictate the range. A twentieth of them may.
    few = min(max(2, -((1 - scales.size) // 20)), scales.size - 1)
    weakest, median, strongest = np.sort(scales)[[few, scales.size // 2, -1 - few]]
    typical = median * float(np.sqrt(np.mean(np.minimum(scales / median, 4) ** 2)))
    # Under heavy penalties the answer is decided by rewards far smaller than the links.
    finest = min(weakest, np.sort(rewards)[rewards.size // 2])
    hot, cold = HOT * max(typical, strongest - 3 * typical), min(COLD * typical, COLD_FOR_WEAKEST * finest)
    return float(hot), float(cold)


def optimiser_settings(network: Network) -> Settings:
    """What solves an imported optimisation problem best: about 10,000 sweeps in order.

    Metropolis is the faster rule, but it takes every flip that costs nothing. In a small part of a network, or along a
    chain, it can so go round in a circle for ever.
    """
    from scipy.sparse.csgraph import connected_components

    parts = np.bincount(connected_components(network.weights, connection="strong")[1])
    may_circle = (
        ((parts > 3) & (parts < 64)).any() or np.median(np.diff(network.weights.indptr)) <= 2 or network.size < 4
    )
    stay = _stay(network, network.size, sweeps=50, temperatures=200)
    return Settings(
        rule="gibbs" if may_circle else "metropolis", order="sweep", rate=0.99, updates_per_temperature=stay
    )


def complete(network: Network, settings: Settings) -> Settings:
    """Check the settings against the network, and fill in all that a run needs. Completing twice changes nothing."""
    clamp = checked_clamp(network, settings)
    free = network.size - len(clamp)
    if settings.start is not None:
        network.as_state(np.frombuffer(settings.start, np.uint8))
    t0, t_final = settings.t0, settings.t_final
    if t0 is None or t_final is None:
        hot, cold = suggest_temperatures(network)
        if t0 is None:
            t0 = hot if t_final is None or t_final < hot else t_final * hot / cold
        if t_final is None:
            t_final = cold if t0 > cold or t0 == 0 else t0 * cold / hot
    suggested = Settings(
        rule="gibbs",
        probability_threshold=0.5,
        order="random",
        cooling="geometric",
        t0=t0,
        t_final=t_final,
        rate=None if settings.sweeps else 0.95,
        updates_per_temperature=free if settings.sweeps else _stay(network, free, sweeps=20, temperatures=40),
        seed=new_seed(),
    )
    return suggested.replace(**settings.given() | {"clamp": clamp})


def checked_clamp(network: Network, settings: Settings) -> dict[int, int]:
    """The clamps by index."""
    clamp: dict[int, int] = {}
    for neuron, value in (settings.clamp or {}).items():
        if clamp.setdefault(index := network.index(neuron), int(value)) != value:
            raise InputError("{neuron} is clamped to both 0 and 1.", neuron=network.name(index))
    if len(clamp) == network.size:
        raise InputError("Every neuron is clamped, so there is nothing to update.")
    return clamp


def _stay(network: Network, free: int, sweeps: int, temperatures: int) -> int:
    work_per_sweep = 10 * network.size + network.weights.nnz
    return free * int(np.clip(SUGGESTED_WORK / (temperatures * work_per_sweep), 1, sweeps))


def _neuron_scales(network: Network) -> tuple[Floats, Floats]:
    """√(Σ_j J_ij² + h_i²) in spins, counting only the part of h that the links cannot cancel.

    The rest of h is mostly the trace of a penalty written in bits, and would leave such problems too hot.
    Also each neuron's reward: Σ_j |J_ij| − |h_i|, the most that it can gain by going against h, up to its scale.
    """
    fields = network.row_sums(network.weights.data) / 4 - network.thresholds / 2
    couplings = np.abs(network.weights.data) / 4
    margins = network.row_sums(couplings) - np.abs(fields)
    uncancelled = np.maximum(-margins, 0)
    largest = max(couplings.max(initial=0), uncancelled.max()) or 1.0
    couplings /= largest
    scales = np.sqrt(network.row_sums(np.square(couplings, out=couplings)) + (uncancelled / largest) ** 2)
    # Below the rounding error of the largest coefficient, a neuron leaves no trace in the energy.
    kept = scales > 2.0**-48
    scales, margins = largest * scales[kept], margins[kept]
    return scales, np.where(margins > 2.0**-36 * scales, np.minimum(margins, scales), scales)
