from io import BytesIO

import openpyxl
import pytest

from bm_gui.core.messages import InputError
from bm_gui.files.patterns import patterns_from_text, read_patterns
from bm_gui.files.table import weights_from_text

WEIGHTS = [[0, -0.5, 0.2], [-0.5, 0, 0.6], [0.2, 0.6, 0]]
BARE = "0,-0.5,0.2\n-0.5,0,0.6\n0.2,0.6,0\n"
NAMED = ",甲,b,c,阈值\n甲,0,-0.5,0.2,-0.1\nb,-0.5,0,0.6,0\nc,0.2,0.6,0,0\n"
XOR = [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        BARE.replace(",", " "),
        BARE.replace("\n", "\n\n"),
        "Weights\n\n" + BARE + "\nfrom chapter 5\n",
        "a,b,c\n" + BARE,
        "0,1,2\n" + BARE,
        BARE[1:],
        BARE.replace("-0.5", "(0.50)"),
        ",-0.5,0.2\n,,0.6\n",
        "\n-0.5\n0.2,0.6\n",
        "0\n-0.5,0\n0.2,0.6,0\n",
        ",-0.5,0.2\n-0.5,,0.6\n0.2,0.6,\n",
        ",,,\n,0,-0.5,0.2\n,0,0,0.6\n,0,0,0\n",
        ",,,\n,,-0.5,0.2\n,-0.5,,0.6\n,0.2,0.6,\n",
        ",1,2,3\n1,0,-0.5,0.2\n2,-0.5,0,0.6\n3,0.2,0.6,0\n",
        ",a,b,c\n0,0,-0.5,0.2\n1,-0.5,0,0.6\n2,0.2,0.6,0\n",
        "a,0,-0.5,0.2\nb,-0.5,0,0.6\nc,0.2,0.6,0\n",
        "w,a,b,c\na\nb,-0.5\nc,0.2,0.6\n",
        "a,b,c\n,-0.5,0.2\n,,0.6\n",
        "a b c\na 0 -0.5 0.2\nb -0.5 0 0.6\nc 0.2 0.6 0\n",
        ",a,b,c\nC,0.2,0.6,0\nA,0,-0.5,0.2\nB,-0.5,0,0.6\n",
    ],
)
def test_shapes_of_weight_table(text):
    network = weights_from_text(text).network
    assert network.weights.toarray().tolist() == WEIGHTS
    assert network.link_count == 3


@pytest.mark.parametrize(
    "text",
    [
        NAMED,
        "a,b,c,Bias\n0,-0.5,0.2,0.1\n-0.5,0,0.6,\n0.2,0.6,0,\n",
        ",,,θ\n0,-0.5,0.2,-0.1\n-0.5,0,0.6,0\n0.2,0.6,0,0\n",
        BARE + "threshold,-0.1,0,0\n",
        ",a,b,c\na,,-0.5,0.2\nb,,,0.6\nc,,,\n\n偏置,0.1\n",
    ],
)
def test_thresholds(text):
    network = weights_from_text(text).network
    assert (network.weights.toarray().tolist(), network.thresholds.tolist()) == (WEIGHTS, [-0.1, 0, 0])


@pytest.mark.parametrize("weight", ["1\xa0250,5", "1.250,5", "1,250.5", "1250,5"])
def test_thousands(weight):
    assert weights_from_text(f"0;{weight}\n{weight};0").network.weights[0, 1] == 1250.5


def workbook(rows):
    book, content = openpyxl.Workbook(), BytesIO()
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        NAMED.encode("gbk"),
        NAMED.replace(",", "\t").encode("utf-16"),
        ("权值表;;;;\n;;;;\n" + NAMED.replace(",", ";").replace(".", ",").replace("-", "−")).encode("utf-8-sig"),
        ("sep=|\r\n" + NAMED.replace(",", "|")).encode(),
        ("Exported,2026\n" + NAMED).encode(),
        workbook(
            [["Title"], [], [None, None, "甲", "b", "c", "θ"]]
            + [[None, name, *row, θ] for name, row, θ in zip("甲bc", WEIGHTS, [-0.1, 0, None], strict=True)]
        ),
    ],
    ids=["gbk", "unicode text", "european", "declared", "title", "xlsx"],
)
def test_as_spreadsheets_save_them(opened, content):
    network = opened("table.xlsx" if content.startswith(b"PK") else "table.csv", content).network
    assert network.names == ("甲", "b", "c")
    assert (network.weights.toarray().tolist(), network.thresholds.tolist()) == (WEIGHTS, [-0.1, 0, 0])


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ("Zürich", "Genève", "Bern")),
        ("cp1252", ("température", "pression", "débit")),
        ("gbk", ("θ1", "θ2", "x")),
        ("gbk", ("甲·乙", "丙—丁", "戊")),
        ("gbk", ("臺北", "高雄", "王喆")),
    ],
)
def test_names_survive_the_encodings_of_excel(opened, encoding, names):
    rows = [("", *names), *((name, *map(str, row)) for name, row in zip(names, WEIGHTS, strict=True))]
    assert opened("table.csv", "\r\n".join(map(",".join, rows)).encode(encoding)).network.names == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n0,1\n2,0\n", "B2 is 1.0, but A3 is 2.0"),
        ("0,1\n1,5\n", r"cell B2\) is 5.0, but the diagonal"),
        ("0,1\nx,0\n", "cell A2"),
        ("0,nan\n1,0\n", "cell B1"),
        ("0,1,2\n1,0,3\n", "2 rows of 3 columns"),
        ("0\t1,234\n1,234\t0\n", "more than one way"),
        (",a,b\na,0,1\nc,1,0\n", "'c'"),
        (",1,2\n1,,3\n2,3,\n", "could be names or weights"),
    ],
)
def test_bad_weight_tables(text, message):
    with pytest.raises(InputError, match=message):
        weights_from_text(text)


def test_a_workbook_error_has_the_cells_true_address(opened):
    with pytest.raises(InputError, match="cell D4"):
        opened("a.xlsx", workbook([[], [], [None, None, 0, 1], [None, None, 1, 7]]))


@pytest.mark.parametrize(
    "text",
    [
        "0,0,0\n0,1,1\n1,0,1\n1,1,0",
        "0,0,0,no\n0,1,1,yes\n1,0,1,yes\n1,1,0,no",
        "000\r\n011\r\n101\r\n110\r\n",
        "XOR, 2026\n\na;b;y\n-1;-1;-1\n−1;1;+1\n\n1;-1;1\n1,0;1,0;-1,0\n",
        ",0,1,2\n0,0,0,0\n1,0,1,1\n2,1,0,1\n3,1,1,0\n",
        "p\tFALSE\tFALSE\tFALSE\nq\t0\tTRUE\t1\nr\t1\t0\t1\ns\t1\t1\t0\n",
    ],
)
def test_shapes_of_pattern_table(text):
    assert patterns_from_text(text, width=3).tolist() == XOR


def test_patterns_from_a_workbook(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(workbook([["输入", "输入", "输出"], *XOR]))
    assert read_patterns(tmp_path / "a.xlsx").tolist() == XOR


def test_a_cutoff_and_leading_columns():
    assert patterns_from_text("7,8,3\n16,0,9", cutoff=8, columns=2).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n0,1\n1,2\n", "Row 3, column 2.*cut-off"),
        ("0,x\n1,1\n", "Row 1, column 2"),
        ("0,1\n1\n", "Row 2, column 2"),
        ("0,1\n,1\n", "Row 2, column 1"),
        ("0,1,1\n", "Row 1, column 3.*first 2 columns"),
        ("0,0\n-1,1\n", "Row 2, column 1"),
        ("a,b\n", "no patterns"),
    ],
)
def test_bad_pattern_tables(text, message):
    with pytest.raises(InputError, match=message):
        patterns_from_text(text, width=2)
