import bz2
import gzip
import lzma
from collections import Counter
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gibbs_symbolic as gs

FIVE_ONE_ONE = gs.Sample({1: 2, 5: 1})
BY_SPECIES = "species,north,south\noak,5,2\nash,1,0\nelm,1,0\nfir,0,4\n"
BY_SITE = "site,oak,ash,elm,fir\nnorth,5,1,1,0\nsouth,2,0,0,4\n"
MOTHUR = "label Group numOtus Otu1 Otu2 Otu3 Otu4\n0.03 north 4 5 1 1 0\n0.03 south 4 2 0 0 4\n".replace(" ", "\t")
LONG = "site,species,count\nnorth,oak,5\nnorth,ash,1\nnorth,elm,1\nsouth,oak,2\nsouth,fir,4\n"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("samples") / "sample.csv"

    def read_text(text, **options):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return gs.read_sample(path, **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "times_seen,species\n1,2\n5,1\n",
        "\ufeffTIMES SEEN;Species\r\n\r\n1;2\r\n;\r\n5;1\r\n",
        "Moths, 2019\n\ntimes_seen,species,\n1,2,\n5,1,\nTotal,3,",
        "Table 1\nj n_j\n0 0\n1   2\n5 1",
        "n_j\tj\n2\t1\n1\t5\n",
        "# j n_j\n1.0e+00 2.0e+00\n5.0e+00 1.0e+00\n",
        '"","j","n_j"\n"1",1,2\n"2",5,1\n',
        "5\n1\n0\n1\n",
        "# counts\n5 1 1",
        "Moths\n5,1,1,\n",
        "count\n5.0\n1.0\n1.0\n",
        "oak;5,0\nash;1\nelm;1\nTotal;7\n",
        "Quercus robur 5\nAcer 1\nUlmus minor Mill. 1\n",
        "   5 red oak\n   1 ash\n   1 elm\n",
        '"x"\n"1" 5\n"2" 1\n"3" 1\n',
        '"x"\n"red oak" 5\n"ash" 1\n"elm" 1\n',
        "Survey,\nArt,Anzahl\noak,5\nash,1\nelm,1\n",
        "id,count\n7,5\n8,1\n9,1\n",
        "species,count\n7,5\n8,1\n9,1\n",
        "species,height,count\noak,3.5,5\nash,2,1\nelm,9,1\n",
        "oak,ash,elm\n5,1,1\n",
        "type,5\nword,1\nname,1\n",
        "species\n" + "oak\n" * 4 + "oak\nash\nelm\n",
        "Survey 2019\nSpecies\n" + "Quercus robur\n" * 5 + "Acer\nUlmus minor\n",
        '\ufeffid;Espèce\n1;"a;b"\n2;"a;c"\n3;é\n4;é\n5;e\u0301\n6;é\n7;é\n',
        "Survey 2019\nspecies count\noak 5\nash 1\nelm 1\n",
        "Moth survey;\noak;5\nash;1\nelm;1\n",
        "Survey 2019\n5 1 1\n",
        "table 5\nchair 1\nbed 1\n",
        "Site A,5\nSite B,1\nSite C,1\n",
        "k,f_k\n1,2\n5,1\n",
        "index,frequency\n1,2\n5,1\n",
        '"","index","frequency"\n"1",1,2\n"2",5,1\n',
        "Frequency,Index\n2,1\n1,5\n",
        "species,times_seen\n2,1\n1,5\n",
        "species,j\n2,1\n1,5\n",
        "count,times seen\n2,1\n1,5\n",
        "number of species,abundance\n2,1\n1,5\n",
        "times_seen,species\nTotal,3\n1,2\n5,1\n",
        "species,times_seen\noak,5\nash,1\nelm,1\n",
        "species,count\nTotal,7\noak,5\nash,1\nelm,1\n",
        "species,count\noak,5\nTOTAL INDIVIDUALS,7\nash,1\nelm,1\n",
        "Total,oak,ash,elm\n7,5,1,1\n",
        "species,total\noak,5\nash,1\nelm,1\n",
        "word,count\nthe,5\ntotal,1\nof,1\n",
        "Aa,5\naa,1\nAA,1\n",
        "count,id\n5,7\n1,8\n1,9\n",
        "index,species,count\n0,oak,5\n1,ash,1\n2,elm,1\n",
        "#counts\n5\n#checked\n1\n1\n",
        'species,count,notes\noak,5,"two\nlines"\nash,1,\nelm,1,\n',
        "genus,species\n" + "Quercus,alba\n" * 5 + "Salix,alba\nAbies,alba\n",
        "species\n" + "red oak\n" * 4 + "red\u00a0oak\nash\nelm\n",
        "#times,species\n1,2\n5,1\n",
        "all,5\nn,1\nmost,1\n",
        "I\nname\n" + "the\n" * 5,
        "ash\n" + "oak\n" * 5 + "elm",
    ],
)
def test_layouts_that_the_file_settles(read, text):
    assert read(text) == FIVE_ONE_ONE


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1 2\n5 1\n", {"layout": "histogram"}),
        ("Moths\n1,2\n5,1\n", {"layout": "histogram"}),
        ("species,times_seen\n2,1\n1,5\n", {"layout": "histogram"}),
        ("1,5\n2,1\n3,1\n", {"layout": "counts"}),
        ("a,b\n1,5\n2,1\n3,1\n", {"layout": "counts"}),
        ("Survey 2019\n1 2\n5 1\n", {"layout": "histogram"}),
        ("Moths 2019\noak 5\nash 1\nelm 1\n", {"header": True}),
        ("Survey, 2019\noak,5\nash,1\nelm,1\n", {"header": True}),
        ("species,total,north,south\noak,5,3,2\nash,1,1,0\nelm,1,0,1\n", {"total": True}),
        ("species,total,north,south\noak,5,3,2\nash,1,1,0\nelm,1,0,1\n", {"site": "total"}),
        ("Representative_Sequence\ttotal\ta\tb\nx\t5\t3\t2\ny\t1\t1\t0\nz\t1\t0\t1\n", {"total": True}),
        ("site,oak,ash,elm,All\nAll,5,1,1,7\nnorth,3,1,0,4\nsouth,2,0,1,3\n", {"total": True}),
        ("site,year,n_species,oak,ash,elm\nnorth,2019,2,3,1,0\nsouth,2020,2,2,0,1\n", {"total": True}),
        ("site,species,count,notes\na,oak,3,wet\nb,oak,2,dry\na,ash,1,wet\nb,elm,1,dry\n", {"total": True}),
        (MOTHUR, {"site": "north"}),
        ("Var1,Freq\n1,2\n5,1\n", {"layout": "histogram"}),
        ("index,frequency\n1,5\n2,1\n3,1\n", {"layout": "counts"}),
        ('"","Var1","Freq"\n"1",7,5\n"2",8,1\n"3",9,1\n', {"layout": "counts"}),
        ("Moths\nAnzahl\n5\n1\n1\n", {"header": True}),
        ("site1,site2\n1,0\n2,3\n0,1\n", {"total": True}),
        ("species,north\n7,5\n8,1\n9,1\n", {"site": "north"}),
        ("frequency,j\n2,1\n1,5\n", {"layout": "histogram"}),
        ("species,n,a,b\noak,5,3,2\nash,1,1,0\nelm,1,0,1\n", {"total": True}),
        ("Table 5\nChair 1\nBed 1\n", {"header": False}),
        ("species\n" + "aa\n" * 5 + "Aa\nAA\n", {"keep_case": True}),
        ("7\n7\n7\n7\n7\n8\n9\n", {"layout": "observations"}),
        ("sp 1\n" * 5 + "sp 2\nsp 3\n", {"layout": "observations"}),
        ("a b a a c a a", {"layout": "observations"}),
        ("Baum\n" + "oak\n" * 5 + "ash\nelm\n", {"header": True}),
        ("word\n" + "the\n" * 5 + "end\n", {"header": False}),
        ("oak,2\nash,1\noak,3\nelm,1\n", {"total": True}),
        ("é,5\nb,1\nc,1".encode("cp1252"), {"encoding": "cp1252"}),
        (BY_SPECIES, {"site": "North"}),
        (BY_SITE, {"site": "north"}),
        (LONG, {"site": "north"}),
        ('"a" "b"\n"oak" 5 2\n"ash" 1 0\n"elm" 1 0\n', {"site": "a"}),
        ('"oak" "ash" "elm"\n"1" 2 0 0\n"2" 5 1 1\n', {"site": 2}),
        ("species,2019,2020\noak,5,2\nash,1,0\nelm,1,0\n", {"site": 2019}),
        ("#OTU ID\ta\tb\ttaxonomy\nx\t3\t2\tFungi\ny\t1\t0\tFungi\nz\t0\t1\tFungi\n", {"total": True}),
        ("species,a,b,Total\noak,3,2,5\nash,1,0,1\nelm,0,1,1\nTotal,4,3,7\n", {"total": True}),
        (",a,b\noak,3,2\nash,1,0\nelm,0,1\n", {"total": True, "sites": "columns"}),
    ],
)
def test_options_settle_the_rest(read, text, options):
    assert read(text, **options) == FIVE_ONE_ONE


@pytest.mark.parametrize("text", [BY_SPECIES, BY_SITE, LONG, MOTHUR])
def test_total_of_sites(read, text):
    assert read(text, total=True) == gs.Sample({7: 1, 1: 2, 4: 1})
    with pytest.raises(ValueError, match="several sites"):
        read(text)
    with pytest.raises(ValueError, match="no site is named 'oak'; the file has: north, south"):
        read(text, site="oak")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n5,1\n", "line 1: the layout is ambiguous.*--layout"),
        ("Moths 2019\noak 5\nash 1\n", "line 1: 'Moths 2019' is ambiguous.*header"),
        ("Baum\noak\noak\nash\nelm\n", "line 1: 'Baum' is ambiguous.*header"),
        ("a,b\n1,2\n5,1\n", "line 2: the layout is ambiguous"),
        ("species,times_seen\n1,9\n2,4\n3,1\n", "ambiguous"),
        ("index,count\n1,2\n5,1\n", "ambiguous"),
        ("abundance,frequency\n1,2\n5,1\n", "ambiguous"),
        ('"","Var1","Freq"\n"1",1,2\n"2",5,1\n', "ambiguous"),
        ('"","x"\n"1",2\n"5",1\n', "ambiguous"),
        ("site,Var1,Freq\na,1,2\na,5,1\n", "ambiguous"),
        ("id,species\n1,7\n2,7\n3,8\n", "counts or labels"),
        ("Survey 2019\noak 5\nash 1\n", "line 1: 'Survey 2019' is ambiguous.*header"),
        ("Tree survey\noak\nash\n", "line 1: 'Tree survey' is ambiguous"),
        ("x\noak\nash\n", "line 1: 'x' is ambiguous"),
        ("ash,1\nspecies,count\nwillow,5\n", "line 2: a header below data"),
        ("the\nspecies\nof\n", "line 2: a header below data"),
        ("species\noak\nspecies\nash\n", "line 1: 'species' is ambiguous"),
        ("oak,~5\nash,3\nelm,1\n", "line 1: 'oak ~5' is ambiguous"),
        ("oak\nash\n7\n8\n9\n", "line 2: 'ash' is ambiguous"),
        ("#love,5\npeace,3\n", "line 1: '#love' is ambiguous"),
        ("1,000\n2,000\n", "ambiguous"),
        ("5.000\n1.000\n", "line 1: '5.000' could be thousands"),
        ("species,count\noak,five\nash,two\n", "line 2: 'five' is not a count"),
        ("species,a,b\noak,5,2\nash,1,x\nelm,1,x\n", "line 3: 'x' is not a count"),
        ("oak,type,ash\n5,1,1\n", "column 2 can be counts or names"),
        ('count\n5\n""\n3\n', "line 3: a value is missing"),
        ('the\n"stop\nthe\ncat\nsaid"\ndog\n', "line 2: a quotation mark"),
        ('1,the\n2,"stop\n3,said"\n4,dog\n', "line 2: a quotation mark"),
        ("oak,5\nSubtotal,5\nash,1\n", "line 2: 'Subtotal' looks like a total"),
        ("species,total,a,b\noak,5,3,2\nash,2,1,0\n", "line 3: 'total' looks like a total"),
        (MOTHUR + MOTHUR.split("\n", 1)[1].replace("0.03", "0.05"), "line 4: the label 0.05"),
        ("1,9\n2,4\n25+,1\n", "ambiguous"),
        ("species\n7\n7\n8\n", "counts or labels"),
        ("1,oak\n2,ash\n3,elm\n", "row numbers"),
        ("j,n_j\n1,9\n25+,1\n", r"line 3: '25\+' pools"),
        ("j n_j\n0 12\n1 3\n", "line 2: 12 species are seen 0 times"),
        ("j,n_j\n1,9\n1,2\n", "line 3: .* already, on line 2"),
        ("j,n_j\n1,9\n\n2,\n", "line 4: a value is missing"),
        ("j n_j\n1 9\n2\n", "line 3: a value is missing"),
        ("times_seen,species\n1,\n2,\n", "line 2: a value is missing"),
        ("NA\n5\n3\n", "line 1: a value is missing"),
        ("5\n#N/A\n3\n", "line 2: a value is missing"),
        ("5\n#NV\n3\n", "line 2: a value is missing"),
        ("species,count\noak,5\nash,1\nSource: us\n", "line 4: this is not a row"),
        ("oak,5\nash,1\nMean,3\n", "line 3: 'Mean' looks like a total or a mean"),
        ("a,oak,5\na,ash,1\nb,oak,2\n", "heading 'species'"),
        ("5,,3", "line 1: a value is missing"),
        ("oak,\nash,3\nelm,1\n", "line 1: a value is missing"),
        ("tree,seen\noak,many\nash,3\nelm,1\n", "line 2: 'many' is not a count"),
        ("5 3 x 1", "line 1: 'x' is not a count"),
        ("species\noak\nNA\n", "line 3: a label is missing"),
        ("5\n-3\n", "line 2: the count -3 is negative"),
        ("0.5 0.3 0.2", "proportions"),
        ("a;1.000\nb;7\n", "line 1: '1.000' could be thousands"),
        ("oak,5\nash,1\nTotal,9\n", "line 3: .* add up to 6"),
        ("oak,5\nash,1\noak,2\n", "line 3: 'oak' has a row already"),
        ('species\n"oak\nash\n', "line 2: a quotation mark"),
        ("0 0 0", "empty"),
        ("", "empty"),
        ("species,count\n", "empty"),
        ("é,5".encode("utf-16"), "encoding"),
    ],
)
def test_faults_name_the_line_and_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"sample.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize(
    ("text", "options"),
    [("species\n" + "oak\n" * 4 + "OAK\nash\nelm\n", {}), ("oak,4\nOAK,1\nash,1\nelm,1\n", {"total": True})],
)
def test_letter_case_never_changes_k_silently(read, text, options):
    with pytest.raises(ValueError, match="'oak' and 'OAK'.*--keep-case.*--no-keep-case"):
        read(text, **options)
    assert read(text, keep_case=False, **options) == FIVE_ONE_ONE
    assert read(text, keep_case=True, **options).k == 4


def test_zeros_are_not_species(read):
    assert read("5000 0") == gs.Sample({5000: 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\noak,3,2\nash,1,0\n", "option sites"),
        ("name,a,b\noak,3,2\nash,1,0\n", "option sites"),
        ("species,count,a,b\noak,5,3,1\nash,1,1,0\n", "beside 'count'"),
        ("site,count\nnorth,5\nsouth,3\n", "no column names the species"),
    ],
)
def test_a_total_needs_to_know_what_to_add(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, total=True)


def test_one_species_at_two_sites(read):
    assert read("site,oak\nnorth,5\nsouth,2\n", total=True) == gs.Sample({7: 1})


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(tmp_path, suffix, module):
    path, packed = tmp_path / f"sample.csv.{suffix}", module.compress(b"j,n_j\r\n1,2\r\n5,1\r\n")
    path.write_bytes(packed)
    assert gs.read_sample(path) == FIVE_ONE_ONE
    for broken in (packed[:-9], b"5 1 1 and no more"):
        path.write_bytes(broken)
        with pytest.raises(gs.GibbsError, match="not a whole"):
            gs.read_sample(path)


PIECES = ["1", "0", "25+", "2.5", "oak", "species", "count", "site", "j", "n_j", "Total", "NA", *',,;\t  \n\n\n"#']


@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.sampled_from([None, "histogram", "counts", "observations"]),
    st.sampled_from([{}, {"total": True}, {"site": "oak"}, {"site": 1}, {"header": True}, {"header": False}]),
)
def test_any_file_is_read_or_refused(read, text, layout, options):
    try:
        sample = read(text, layout=layout, **options)
    except gs.GibbsError as error:
        assert "sample.csv" in str(error)
    else:
        assert 1 <= sample.k <= sample.n


NAMES = ["oak", "red oak", "#oak", "type", "name", "word", "Survey", "Table 1", '"a', 'b"', "x", "I", "sp. 2", "16S"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.dictionaries(st.sampled_from(NAMES), st.sampled_from([1, 2, 5, 2019]), min_size=2),
    st.sampled_from(["", "species,count\n", "Moths\n\nBaum,Anzahl\n"]),
    st.sampled_from(",;\t"),
)
def test_named_counts_are_read_whole_or_refused(read, counts, header, separator):
    text = header + "".join(f"{name},{count}\n" for name, count in counts.items())
    with suppress(gs.GibbsError):
        assert read(text.replace(",", separator)) == gs.Sample(Counter(counts.values()))


@pytest.mark.filterwarnings("error")
def test_spreadsheets(tmp_path):
    book = openpyxl.Workbook()
    for row in ([None, "Moths"], [], [None, "Times seen", "Species"], [None, 1, 2], [None, 5, 1.0]):
        book.active.append(row)
    book.save(tmp_path / "one.xlsx")
    book.create_sheet("Notes").append([3, -1, 4])
    book.save(tmp_path / "two.xlsx")
    (tmp_path / "broken.xlsx").write_text("5 1 1")
    assert gs.read_sample(tmp_path / "one.xlsx") == gs.read_sample(tmp_path / "two.xlsx", sheet="sheet") == FIVE_ONE_ONE
    for name, sheet, message in [
        ("two", None, "Sheet, Notes"),
        ("two", "Notes", "line 1"),
        ("broken", None, "readable"),
    ]:
        with pytest.raises(ValueError, match=message):
            gs.read_sample(tmp_path / f"{name}.xlsx", sheet=sheet)


def test_sheets_hidden_or_named_by_a_number(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([5, 1, 1])
    book.create_sheet("2019").append([4, 4, 4])
    book["2019"].sheet_state = "hidden"
    book.save(tmp_path / "book.xlsx")
    assert gs.read_sample(tmp_path / "book.xlsx") == FIVE_ONE_ONE
    assert gs.read_sample(tmp_path / "book.xlsx", sheet=2019) == gs.Sample({4: 3})


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize("cell", ["#N/A", "#DIV/0!", "=1+1"])
@pytest.mark.parametrize("cells", [[5, 3, 1], ["oak", "ash", "oak"]])
def test_no_cell_of_a_spreadsheet_is_dropped(tmp_path, cells, cell, place):
    book = openpyxl.Workbook()
    for value in [*cells[:place], cell, *cells[place:]]:
        book.active.append([value])
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(gs.GibbsError, match=f"line {place + 1}: .*({cell}|formula in A{place + 1})"):
        gs.read_sample(tmp_path / "book.xlsx")


@pytest.mark.parametrize(
    ("name", "n", "k"),
    [("bci_trees", 21457, 225), ("dickens_words", 2817208, 41116), ("exome_reads", 51458385, 17493688)],
)
def test_real_samples(name, n, k):
    path = Path(__file__).parents[3] / "shared" / "data" / f"{name}.csv"
    if not path.exists():
        pytest.skip("the real samples are not distributed with the package")
    sample = gs.read_sample(path)
    assert (sample.n, sample.k) == (n, k)
