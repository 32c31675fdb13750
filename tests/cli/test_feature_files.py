"""What `features` reads: Matrix Market, edge lists, GML and GraphML."""

import gzip
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from tables import records, write
from test_real_data import path_of

BANNER = "%%MatrixMarket matrix coordinate"
SHAPE = "--only rows,cols,nnz,row_std,drow_avg,drow_std"


def edges_of(gapless, line):
    gapless(f"features {line} --only degree_sum --edges e.csv")
    return [tuple(edge[:2]) for edge in records("e.csv")[1:]]


def shape_of(matrix):
    matrix = scipy.sparse.coo_array(matrix).tocsr()
    rows, columns = matrix.nonzero()
    distances = abs(rows - columns) if len(rows) else np.zeros(1)
    lengths = np.bincount(rows, minlength=matrix.shape[0])
    return [*matrix.shape, len(rows), lengths.std(), distances.mean(), distances.std()]


def test_the_diagonal_of_a_symmetric_matrix_is_not_doubled(gapless):
    write("a.mtx", f"{BANNER} real symmetric", "3 3 3", "1 1 1", "2 1 1", "3 2 1")
    told = gapless.json("features a.mtx")
    assert (told["features"]["nnz"], told["summed_entries"]) == (5, 0)


@pytest.mark.parametrize(
    ("kind", "entries", "nonzeros"),
    [
        ("real general", ["1 2 1.5", "2 2 0", "1 2 -1.5", "2 1 +1D-3"], 1),
        ("complex general", ["1 1 0 1", "1 2 1 1", "1 2 -1 -1", "2 1 1 1", "2 1 -1 1"], 2),
        ("complex hermitian", ["2 1 0 1", "1 2 0 1", "2 2 nan 0"], 1),
        ("complex symmetric", ["2 1 0 1", "1 2 0 1"], 2),
        ("integer skew-symmetric", ["2 1 3", "1 2 3"], 0),
        ("pattern general", ["1 1", "1 1", "002 2"], 2),
    ],
)
def test_repeats_are_summed_before_zeros_are_dropped(gapless, kind, entries, nonzeros):
    write("a.mtx", f"{BANNER} {kind}", f"2 2 {len(entries)}", *entries)
    assert gapless.json("features a.mtx")["features"]["nnz"] == nonzeros


def test_files_of_many_pieces_agree_with_scipy(gapless):
    random = np.random.default_rng(0)
    places = random.integers(3000, size=(2, 200_000)) ** 2 // 3000
    listed = scipy.sparse.coo_array((random.integers(-1, 2, 200_000) / 8, places), (3000, 3000))
    lower = np.tril(random.integers(2, size=(1100, 1100)), -1)
    matrices = {"a": listed, "b": listed.tocsc(), "c": lower - lower.T, "d": lower[:, 1:]}
    for name, matrix in matrices.items():
        scipy.io.mmwrite(name, matrix, symmetry="skew-symmetric" if name == "c" else "general")
    told = gapless.json(f"features . {SHAPE}")["files"]
    for file, matrix in zip(told, matrices.values(), strict=True):
        assert list(file["features"].values()) == pytest.approx(shape_of(matrix), rel=1e-12)
    assert told[0]["summed_entries"] == listed.nnz - len(set(zip(*places, strict=True)))


def test_the_public_matrix_market_files(gapless):
    suite = path_of("matrix-market")
    told = gapless.json(f"features {suite} {SHAPE}")["files"]
    assert len(told) == len(list(suite.rglob("*.mtx")))
    for file in told:
        path = Path(file["file"])
        if path.parent.name == "invalid":
            assert file["error"].startswith(f"{path}, line ")
        elif "vector" in path.name:
            assert list(file["features"].values())[:3] == [4, 1, 3]
        else:
            assert list(file["features"].values()) == pytest.approx(shape_of(scipy.io.mmread(path)))


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["3 3 1000000000000", "1 1 1"], "line 3: the file ends after 1 of its 1000000000000"),
        (["99999999 99999999 9", "1 1 1"], "ends after 1"),
        (["3 3 2", "1 1 1", "oops", "2 2 2"], "line 4: has 1 field where"),
        (["3 3 2", "1 1 1 1", "2 2 2.000000"], "line 3: has 4 fields"),
        (["3 3 2", "1 4 1", "2 2 2.000000"], 'line 3: the column is "4"'),
        (["3 3 2", "1.0 1 1", "2 2 2.000000"], 'line 3: the row is "1.0"'),
        (["3 3 1", "1 1 1,5"], 'line 3: the value "1,5"'),
    ],
)
def test_a_bad_matrix_is_refused_by_line_and_takes_no_memory(gapless, lines, complaint):
    write("a.mtx", f"{BANNER} real general", *lines)
    assert complaint in gapless.refuses("features a.mtx --memory 16M -o out.csv")


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 10\n",
        "# From, to\n% too\n\n 1\t 2 0,5\r\n2   10 1,5",
        "1 2 {'weight': 1, 'a': 2}\n2 10 {}\n",
        "\ufeffweight;Target;Source\n0,5;2;1\n1;10;2\n",
        "Links of May,\nsource,target\n1,2\nsource,target\n2,10\n",
        "left|right\r1|2\r2|10\r",
        '"1","2",3\n"2", 10\n',
        "1,2\r2,10\n",
        "sep=;\n1;2\n2;10\n",
        "1 -> 2\n2 -> 10\n",
        "s t\n1 2\n2 10\n",
        ",u,v\n0,1,2\n1,2,10\n",
        '"","V1","V2"\n"1",1,2\n"2",2,10\n',
        "id,node1,node2\n0,1,2\n1,2,10\n",
        "edge_id,ToNodeId,from_node\n0,2,1\n1,10,2\n",
        "source_name,source_id,target_name,target_id\na,1,b,2\nb,2,c,10\n",
        "a,b,start,end\n1,2,5,6\n2,10,7,8\n",
        'source,target,note\n1,2,"one\n3,4"\n2,10,\n',
    ],
)
def test_edge_lists_as_people_write_them(gapless, text):
    Path("g").write_bytes(text.encode())
    assert edges_of(gapless, "g") == [("1", "2"), ("2", "10")]


@pytest.mark.parametrize(
    "lines",
    [
        ["source_node,target_node", "Al,Bo", "Bo,Cy"],
        ["Person 1,Person 2", "Al,Bo", "Bo,Cy"],
        ["head,relation,tail", "Al,likes,Bo", "Bo,knows,Cy"],
    ],
)
def test_headers_above_names(gapless, lines):
    write("g", *lines)
    assert edges_of(gapless, "g") == [("Al", "Bo"), ("Bo", "Cy")]


def test_names_that_come_again_are_ids(gapless):
    write("g", "start,end", "end,exit")
    assert edges_of(gapless, "g") == [("start", "end"), ("end", "exit")]


def test_what_may_be_meant_otherwise_gets_a_warning(gapless):
    doubts = {
        "": ["1 2 0.5", "2 3 1", "3 1 2"],
        "If they are a header": ["boss,worker", "Al,Bo", "Bo,Cy"],
        "counts the vertices": ["4 3", "1 2", "2 3", "3 4"],
        "--as tensor": ["1 1 1 0.5", "2 1 2 0.5"],
        "several columns": ["Al likes Bo", "Bo likes Al"],
        '"NA" is a vertex': ["1,2", "2,3", "3,NA"],
        '"2.0" is a vertex': ["1,2.0", "2,1.0"],
        "in quotes": ["al,#go", "#go,#run"],
        "--directed": ["# Directed graph (each pair is saved once)", "1 2"],
        "bipartite": ["% bip unweighted", "1 1", "1 2"],
    }
    for doubt, lines in doubts.items():
        write("g", *lines)
        warnings = gapless.json("features g --only edge_count")["warnings"]
        assert [doubt in warning for warning in warnings] == [True] * bool(doubt), lines


@pytest.mark.parametrize(("newline", "encoding"), [("\r", "ascii"), ("\r\n", "utf-16")])
def test_any_line_end_and_utf_16(gapless, newline, encoding):
    Path("a").write_text(f"{BANNER} real general\n3 3 2\n1 1 1\n3 2 1\n", encoding, None, newline)
    Path("t.tns").write_text("1 1 1 0.5\n2 2 2 0.5\n", encoding, None, newline)
    files = gapless.json("features a t.tns --only nnz")["files"]
    assert [file["features"] for file in files] == [{"nnz": 2}] * 2
    for text in "graph [\nnode [ id 1 ] ]", '<graphml>\n<graph><node id="1"/></graph></graphml>':
        Path("g").write_text(text, encoding, None, newline)
        assert gapless.json("features g")["features"]["vertex_count"] == 1


def test_ids_are_text(gapless):
    write("g.csv", "node1,node2", "007,7", '"New York, NY",=cmd()', "7,São Paulo")
    expected = [("007", "7"), ("New York, NY", "'=cmd()"), ("7", "São Paulo")]
    assert edges_of(gapless, "g.csv") == expected
    Path("e.csv").rename("again.csv")
    assert edges_of(gapless, "g.csv --pairs again.csv") == expected
    write("g.csv", "node1,node2", "node2,node3")
    assert len(edges_of(gapless, "g.csv")) == 2


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (["1,2", "2,3", "3"], "line 3: lacks the second id"),
        (["1,2", "3,"], "line 2: has an empty id"),
        (["Paris Rome", "New York Rome"], "line 2: has 3 fields"),
        (["time,a,b", "2024-01-01,1.5,2"], "line 1: is the header of a table"),
        (["host,time,value", "a,1,2"], "line 1: is the header of a table"),
        ([",A,B", "A,0,1", "B,1,0"], "line 1: is the header of a table"),
        ([",0,1", "0,5,6", "1,6,7"], "line 1: is the header of a table"),
        (["source,target,note", 'a,b,"open', "b,c,"], "line 2: a field opens with a quote"),
        (["<NUMBER OF ZONES> 24"], "TNTP"),
        (["made,today", "source,target", "a,b"], "line 2: looks like the header"),
        (["source,target"], "no edge"),
        (["*Vertices 2", "*Edges", "1 2"], "Pajek"),
        ([], "is empty"),
    ],
)
def test_what_is_no_edge_list_is_refused(gapless, lines, complaint):
    write("g.txt", *lines)
    assert complaint in gapless.refuses("features g.txt")


def test_graph_files_give_labels_direction_and_lone_vertices(gapless):
    nodes = 'node [ id 1 label "A" ] node [ id 2 label "B" ] node [ id 3 ]'
    write("g.gml", f"graph [ directed 1 {nodes} edge [ source 2 target 1 ] ]")
    nodes = '<node id="A"/><node id="B"/><node id="3"/><edge source="B" target="A"/>'
    graphml = f'<graphml><graph edgedefault="directed">{nodes}</graph></graphml>'
    Path("g.gz").write_bytes(gzip.compress(graphml.encode()))
    for name in "g.gml", "-":
        with open("g.gz") as packed:
            gapless(f"features {name} --only in_degree --vertices v.csv", stdin=packed)
        assert records("v.csv") == [["vertex", "in_degree"], ["A", "1"], ["B", "0"], ["3", "0"]]


def test_one_kind_is_described_as_another(gapless):
    write("a.mtx", f"{BANNER} real general", "3 3 4", "1 2 1", "2 1 1", "3 1 1", "2 3 0")
    assert edges_of(gapless, "a.mtx --as graph") == [("1", "2"), ("3", "1")]
    assert "--directed" in gapless("features a.mtx --as graph").stderr
    assert gapless.json("features a.mtx --as graph --directed")["features"]["edge_count"] == 3
    assert gapless.json("features a.mtx --as tensor")["features"]["mode_sizes"] == [3, 3]

    write("g.txt", "10 1", "2 10")
    found = gapless.json("features g.txt --as matrix --directed")["features"]
    assert (found["nnz"], found["lower_bandwidth"], found["upper_bandwidth"]) == (2, 2, 1)
    assert gapless.json("features g.txt --as matrix")["features"]["nnz"] == 4
    write("stars.csv", "user,item,stars", "1,1,5", "1,2,3", "1,7,4")
    assert list(gapless.json(f"features stars.csv {SHAPE}")["features"].values())[:3] == [1, 3, 3]
    write("t.tns", "1 1 1 0.5", "2 2 2 0.5")
    assert "t.tns: has 3 modes" in gapless.refuses("features t.tns --as matrix")
