"""GraphML graphs, through networkx, as Max-Cut."""

from io import StringIO

import networkx as nx

from bm_gui.core.messages import Progress
from bm_gui.files.graphs import graph_problem
from bm_gui.files.text import Source
from bm_gui.problems.max_cut import MaxCut


class _Watched(StringIO):
    """Text that reports how much of it the XML parser has taken."""

    def __init__(self, text: str, progress: Progress) -> None:
        super().__init__(text)
        self._length, self._progress = max(1, len(text)), progress

    def read(self, size: int | None = -1, /) -> str:
        self._progress(self.tell() / self._length)
        return super().read(size)


def read(source: Source) -> MaxCut:
    # networkx needs the namespace, which files written by hand leave out.
    text = source.text.lstrip().replace("<graphml>", f'<graphml xmlns="{nx.GraphMLReader.NS_GRAPHML}">', 1)
    return graph_problem("GraphML", lambda: next(nx.GraphMLReader()(path=_Watched(text, source.progress))))
