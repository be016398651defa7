"""The checkpoints of a run, thinned so that their memory is bounded."""

from bisect import bisect_left, bisect_right, insort

from bm_gui.core.recording import Checkpoint

MOST_CHECKPOINTS = 4096
MOST_BYTES = 96 * 2**20
NEARBY = 16  # checkpoints that thinning spares around the newest, where the user steps back


def _step(checkpoint: Checkpoint) -> int:
    return checkpoint.snapshot.step


class History:
    def __init__(self, start: Checkpoint) -> None:
        self.checkpoints = [start]
        # A small network's checkpoints carry a tally.
        self._size = 2 * len(start.snapshot.state) + (2**12 if len(start.snapshot.state) <= 3 else 0)

    def add(self, checkpoint: Checkpoint) -> None:
        if _step(self.at_or_before(_step(checkpoint))) != _step(checkpoint):
            insort(self.checkpoints, checkpoint, key=_step)
        if len(self.checkpoints) > (most := min(MOST_CHECKPOINTS, MOST_BYTES // self._size)):
            self.checkpoints = self._thinned(3 * most // 4, _step(checkpoint), NEARBY)

    def at_or_before(self, step: int) -> Checkpoint:
        return self.checkpoints[max(bisect_right(self.checkpoints, step, key=_step) - 1, 0)]

    def cut(self, step: int) -> None:
        """Forget what follows `step`."""
        del self.checkpoints[bisect_right(self.checkpoints, step, key=_step) :]

    def worth_saving(self, step: int) -> list[Checkpoint]:
        """Few enough for a small file: those just before `step`, and others spread over the run."""
        return self._thinned(max(1, min(64, 2**18 // self._size)), step, 2)[1:]

    def _thinned(self, count: int, around: int, nearby: int) -> list[Checkpoint]:
        # Powers of two nest, so thinning again and again never widens a gap past one spacing.
        spacing = 1 << (_step(self.checkpoints[-1]) // count).bit_length()
        centre = bisect_left(self.checkpoints, around, key=_step)
        kept = self.checkpoints[:1]
        for index, checkpoint in enumerate(self.checkpoints[1:], 1):
            if -nearby <= index - centre < nearby or _step(checkpoint) // spacing > _step(kept[-1]) // spacing:
                kept.append(checkpoint)
        return kept
