import itertools
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bm_gui.core.messages import Cancelled, InputError
from bm_gui.files.load import load

TSP = "NAME : t\nTYPE: TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : {}\nNODE_COORD_SECTION\n1 {}\n2 {}\n3 9 9\n"
EXPLICIT = "DIMENSION: {}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {}\nEDGE_WEIGHT_SECTION\n{}\nEOF\n"
SAMPLES = {
    "a.mc": "4 3\n1 2 1\n3 2 -1.5\n1 3 2\n",
    "a.sparse": "2 3\n1 1 -3\n1 2 5\n2 2 1\n",
    "a.qubo": "c note\np qubo 0 3 1 1\n0 0 -3\n0 2 5\n",
    "a.col": "c note\np edge 3 3\ne 1 2\ne 2 1\ne 2 3\n",
    "a.tsp": TSP.format("EUC_2D", "0 0", "3 4"),
    "b.tsp": EXPLICIT.format(3, "UPPER_ROW", "1 2\n3"),
    "a.gml": "graph [\n node [ id 1 ]\n node [ id 2 ]\n edge [ source 1 target 2 weight 2.5 ]\n]\n",
    "a.graphml": '<graphml>\n<graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>\n',
    "a.tsv": "\ta\tb\tθ\na\t0\t1.5\t2\nb\t1.5\t0\t3\n",
    "a.csv": "0,1,2\n1,0,3\n2,3,0\n",
    "a.bm.json": (Path(__file__).parents[1] / "fixtures/version-1.bm.json").read_text("utf-8"),
}


@pytest.mark.parametrize(
    ("name", "state", "value", "sense"),
    [
        ("a.mc", [0, 0, 1, 0], 0.5, "maximised"),
        ("a.sparse", [1, 1], 8, "minimised"),
        ("a.qubo", [1, 0, 1], 2, "minimised"),
        ("a.col", [1, 0, 1, 0, 0, 1], 1, "minimised"),
        ("b.tsp", np.eye(3).ravel(), 6, "minimised"),
        ("a.gml", [0, 1], 2.5, "maximised"),
        ("a.graphml", [0, 1], 1, "maximised"),
        ("a.tsv", [1, 1], 3.5, "minimised"),
    ],
)
def test_each_format_has_its_meaning_however_it_was_saved(opened, name, state, value, sense):
    text = SAMPLES[name]
    assert sense in str(opened(name, text).reading)
    for content in (
        text,
        text.rstrip(),
        text.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        text.replace("\n", "\r"),
        text.encode("utf-16"),
        text.encode("gbk"),
    ):
        assert opened(name.upper(), content).objective(state) == value
        if name != "a.sparse":
            assert opened("no-extension", content).objective(state) == value


def test_gset_as_people_write_it(opened):
    problem = opened("g.txt", "My graph\n# 注释\n4 3 weighted \n1\t2\t1 # first\n3 2 −1,5\n1, 3, 2\n")
    assert (problem.network.weights != opened("a.mc", SAMPLES["a.mc"]).network.weights).nnz == 0


def test_options(opened):
    maximised = opened("a.qubo", SAMPLES["a.qubo"], maximize=True)
    assert maximised.objective([1, 0, 1]) == 2 == -maximised.network.energy([1, 0, 1])
    assert opened("a.txt", SAMPLES["a.sparse"], format="biqmac").objective([1, 1]) == 8
    assert opened("a.col", SAMPLES["a.col"], colours=5).rebuilt(penalty=2).network.size == 15
    for options in ({"maximize": True}, {"colours": 3}, {"format": "pdf"}):
        with pytest.raises(InputError):
            opened("a.tsp", SAMPLES["a.tsp"], **options)


@pytest.mark.parametrize(
    ("kind", "here", "there", "distance"),
    [
        ("GEO", "38.24 20.42", "39.57 26.15", 509),
        ("ATT", "0 0", "100 0", 32),
        ("EUC_2D", "0 0", "2.5 0", 3),
        ("EUC_2D", "0 0", "1 1", 1),
        ("CEIL_2D", "0 0", "1 1", 2),
    ],
)
def test_distances(opened, kind, here, there, distance):
    assert opened("a.tsp", TSP.format(kind, here, there)).distances[0, 1] == distance


@pytest.mark.parametrize(
    "layout",
    ["FULL_MATRIX", *map("".join, itertools.product(["UPPER_", "LOWER_"], ["", "DIAG_"], ["ROW", "COL"]))],
)
def test_the_nine_layouts(opened, layout):
    matrix = np.array([[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])
    cells = [(j, i) if "COL" in layout else (i, j) for i in range(4) for j in range(4)]
    if layout != "FULL_MATRIX":
        cells = [(i, j) for i, j in cells if ("DIAG" in layout if i == j else (i < j) == ("UPPER" in layout))]
    stream = "\n".join(str(matrix[cell]) for cell in cells)
    assert (opened("a.tsp", EXPLICIT.format(4, layout, stream)).distances == matrix).all()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "3 2\n1 2 1\n", "Line 2: the file ends after 1 of the 2"),
        ("a.txt", "3 2\n1 2 1\n2 3", "Line 3: expected 3"),
        ("a.txt", "3 1\n1 2 1\n2 3 1", "Line 3: more entries"),
        ("a.txt", "3 1\n\n1 4 1\n", "Line 3: 4 is not a whole number from 1 to 3"),
        ("a.txt", "3 1\n1 2 nan\n", "Line 2: 'nan'"),
        ("a.txt", "3 1\n1 2 1,234\n", "Line 2: write '1,234'"),
        ("a.txt", SAMPLES["a.sparse"], "linked to itself"),
        ("a.txt", "2000000 1\n", "limit of 1,048,576"),
        ("a.txt", "1000000 20000001\n", "limit of 20,000,000"),
        ("a.txt", "0 0\n", "no neurons"),
        ("a.txt", "", "empty"),
        ("a.qubo", "p qubo 0 2 1 0\n2 2 1\n", "Line 2: 2 is not a whole number from 0 to 1"),
        ("a.col", "e 1 2\n", "must come first"),
        ("a.tsp", TSP.format("GEOM", "0 0", "1 1"), "GEOM"),
        ("a.tsp", "DIMENSION: 85900\n", "215"),
        ("a.tsp", EXPLICIT.format(3, "UPPER_ROW", "1 2"), "Line 5: EDGE_WEIGHT_SECTION has 2 numbers"),
        ("a.gml", SAMPLES["a.gml"][:-5], "damaged"),
        ("a.xlsx", b"PK\x03\x04 cut short", "workbook"),
    ],
)
def test_bad_files_get_their_cause(opened, name, content, message):
    with pytest.raises(InputError, match=message):
        opened(name, content)


def test_missing_sources(tmp_path):
    for source, message in (("quens", "queens"), (tmp_path / "a.txt", "Could not open"), (3, "not int")):
        with pytest.raises(InputError, match=message):
            load(source)


@pytest.mark.parametrize("name", SAMPLES)
def test_reading_can_be_cancelled(opened, name):
    def cancel(fraction):
        assert fraction < 1
        raise Cancelled

    with pytest.raises(Cancelled):
        opened(name, SAMPLES[name], progress=cancel)


JUNK = [b"", b"\n", b" ", b",", b"\t", b'"', b"-", b"0", b"7", b"nan", b"1e999", b"9" * 30, b"x", b"\0", b"\xff"]


@pytest.mark.parametrize("name", SAMPLES)
@given(st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 6), st.sampled_from(JUNK)), min_size=1, max_size=3))
def test_a_damaged_file_is_an_error_or_a_network(opened, name, damage):
    content = SAMPLES[name].encode()
    for place, length, junk in damage:
        place %= len(content) + 1
        content = content[:place] + junk + content[place + length :]
    with suppress(InputError):
        network = opened(name, content).network
        assert np.isfinite(network.energy(np.ones(network.size)))
