"""One table as many programs write it."""

import gzip
import json

import pandas as pd
import pytest

from pastetree import InputError, parse_table, read_table

CLEAN = {"home town": ["Köln", "New York", "Bern"], "mass": [1.5, 20.25, None], "buy": ["yes", "no", "yes"]}
CSV = "home town,mass,buy\nKöln,1.5,yes\nNew York,20.25,no\nBern,,yes\n"
TSV = CSV.replace(",", "\t")
MARKDOWN = (
    "| home town | mass | buy |\n|---|--:|:-:|\n| Köln | 1.5 | yes |\n| New York | 20.25 | no |\n| Bern | | yes |\n"
)
R_PRINT = "  home town  mass buy\n1      Köln  1.50 yes\n2  New York 20.25  no\n3      Bern    NA yes"
R_CSV = '"";"home town";"mass";"buy"\n"1";"Köln";1,5;"yes"\n"2";"New York";20,25;"no"\n"3";"Bern";NA;"yes"'
FRAME = pd.DataFrame(CLEAN)
RECORDS = [dict(zip(CLEAN, row, strict=True)) for row in zip(*CLEAN.values(), strict=True)]
ROWS = [list(CLEAN), *(list(record.values()) for record in RECORDS)]

SPELLINGS = {
    "pipes": CSV.replace(",", "|"),
    "padded pipes": CSV.replace(",", " | "),
    "comma and space": CSV.replace(",", ", "),
    "CR": CSV.replace("\n", "\r"),
    "CR CR LF": CSV.replace("\n", "\r\r\n"),
    "Unicode line ends": TSV.replace("\n", "\u2028"),
    "no last line end": CSV.strip(),
    "empty lines around": f"\n\n{CSV}\n\n",
    "indented": "".join(f"    {line}\n" for line in CSV.splitlines()),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "quoted after a space": FRAME.to_csv(index=False, quoting=1).replace(",", ", "),
    "single quotes": FRAME.to_csv(index=False, quoting=1, quotechar="'"),
    "each line quoted whole": "".join(f'"{line}"\n' for line in CSV.splitlines()),
    "each line in a first cell": "".join(f"{line};;\n" for line in CSV.splitlines()),
    "separator after each row": CSV.replace("\n", ",\n"),
    "separator after the records only": CSV.replace("\n", ",\n").replace("buy,", "buy"),
    "separator after the header only": CSV.replace("buy", "buy,"),
    "sep line": "sep=|\n" + CSV.replace(",", "|"),
    "quoted sep line": '"sep=;"\r\n' + CSV.replace(",", ";").replace(".", ","),
    "sep line with a tab": "sep=\t\n" + TSV,
    "byte order mark": "\ufeff" + CSV,
    "comments": "# made by a scale, v2\n# unit: kg\n" + CSV,
    "code fence": f"Here it is:\n```csv\n{CSV}```\nAnything else?",
    "tabs for alignment": "home town\tmass\tbuy\nKöln\t\t1.5\tyes\nNew York\t20.25\tno\nBern\t\tNA\tyes\n",
    "space and tab": CSV.replace(",", " \t"),
    "Markdown": MARKDOWN,
    "Markdown in a chat": f"Sure! Here is the table, as asked:\n\n{MARKDOWN}\nLet me know if you need more.",
    "Markdown, bold": MARKDOWN.replace("mass", "**mass**").replace("Bern", "[Bern](https://example.org)"),
    "Markdown without borders": "\n".join(line.strip("| ") for line in MARKDOWN.splitlines()),
    "Markdown with one dash": MARKDOWN.replace("|---|--:|:-:|", "|-|-|-|"),
    "Markdown without a rule": MARKDOWN.replace("|---|--:|:-:|\n", ""),
    "Markdown, double spaced": MARKDOWN.replace("\n", "\n\n"),
    "Markdown in a quotation": "".join(f"> {line}\n" for line in MARKDOWN.splitlines()),
    "Jira": MARKDOWN.replace("| home town | mass | buy |\n|---|--:|:-:|", "||home town||mass||buy||"),
    "LaTeX": r"""\begin{tabular}{lrl}
\toprule
\textbf{home town} & mass & buy \\
\midrule
Köln & $1.5$ & yes \\ \hline
New York & 20.25 & no \\
Bern &  & yes \\
\bottomrule
\end{tabular}""",
    "MySQL": """mysql> select * from t;
+-----------+-------+-----+
| home town | mass  | buy |
+-----------+-------+-----+
| Köln      |   1.5 | yes |
| New York  | 20.25 | no  |
| Bern      |  NULL | yes |
+-----------+-------+-----+
3 rows in set (0.00 sec)""",
    "psql": """db=# select * from t;
 home town | mass  | buy
-----------+-------+-----
 Köln      |   1.5 | yes
 New York  | 20.25 | no
 Bern      |       | yes
(3 rows)
""",
    "Spark": """+---------+-----+---+
|home town| mass|buy|
+---------+-----+---+
|     Köln|  1.5|yes|
| New York|20.25| no|
|     Bern| null|yes|
+---------+-----+---+
only showing top 3 rows""",
    "grid": """+-----------+-------+-----+
| home town | mass  | buy |
+===========+=======+=====+
| Köln      | 1.5   | yes |
+-----------+-------+-----+
| New       | 20.25 | no  |
| York      |       |     |
+-----------+-------+-----+
| Bern      |       | yes |
+-----------+-------+-----+""",
    "DuckDB": """┌───────────┬────────┬─────────┐
│ home town │  mass  │   buy   │
│  varchar  │ double │ varchar │
├───────────┼────────┼─────────┤
│ Köln      │    1.5 │ yes     │
│ New York  │  20.25 │ no      │
│ Bern      │   NULL │ yes     │
└───────────┴────────┴─────────┘""",
    "polars": """shape: (3, 3)
┌───────────┬───────┬─────┐
│ home town ┆ mass  ┆ buy │
│ ---       ┆ ---   ┆ --- │
│ str       ┆ f64   ┆ str │
╞═══════════╪═══════╪═════╡
│ Köln      ┆ 1.5   ┆ yes │
│ New York  ┆ 20.25 ┆ no  │
│ Bern      ┆ null  ┆ yes │
└───────────┴───────┴─────┘""",
    "SQLite": """home town  mass   buy
---------  -----  ---
Köln       1.5    yes
New York   20.25  no
Bern              yes""",
    "SQL Server": """home town mass  buy
--------- ----- ---
Köln        1.5 yes
New York  20.25 no
Bern       NULL yes

(3 rows affected)""",
    "reStructuredText": """=========  =====  ===
home town  mass   buy
=========  =====  ===
Köln       1.5    yes
New York   20.25  no
Bern              yes
=========  =====  ===""",
    "aligned": "home town   mass    buy\nKöln        1.5     yes\nNew York    20.25   no\nBern                yes\n",
    "two spaces": CSV.replace(",,", ",-,").replace(",", "  "),
    "quoted words": '"home town" mass buy\nKöln 1.5 yes\n"New York" 20.25 no\nBern NA yes\n',
    "pandas": str(FRAME),
    "pandas, trimmed": str(FRAME).strip(),
    "pandas without index": FRAME.to_string(index=False),
    "pandas in a session": f">>> df\n{FRAME}\n\n[3 rows x 3 columns]\n>>> ",
    "pandas with a named index": str(FRAME.set_index("home town")),
    "pandas CSV": FRAME.to_csv(),
    "pandas CSV, saved twice": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "a notebook's table": FRAME.to_csv(sep="\t").lstrip() + "3 rows × 3 columns",
    "pandas HTML": FRAME.to_html(),
    "R": R_PRINT,
    "R, knitted": "".join(f"## {line}\n" for line in R_PRINT.splitlines()),
    "R's write.table": R_CSV.removeprefix('"";').replace(";", " ").replace(",", "."),
    "R's write.csv2": R_CSV,
    "tibble": """# A tibble: 3 × 3
  `home town`  mass buy
  <chr>       <dbl> <fct>
1 Köln         1.5  yes
2 New York    20.25 no
3 Bern        NA    yes""",
    "data.table": """   home town  mass    buy
      <char> <num> <char>
1:      Köln  1.50    yes
2:  New York 20.25     no
3:      Bern    NA    yes""",
    "ARFF": """% towns
@RELATION towns
@ATTRIBUTE 'home town' STRING
@ATTRIBUTE mass\tREAL
@ATTRIBUTE buy { yes , no }
@DATA
Köln, 1.5, yes % first
'New York',20.25,no
Bern,?,yes""",
    "sparse ARFF": """@relation r
@attribute "home town" {Köln,'New York',Bern}
@attribute mass numeric
@attribute buy {yes,no}
@data
{1 1.5}
{0 'New York', 1 20.25, 2 no}
{0 Bern, 1 ?}""",
    **{f"JSON by {way}": FRAME.to_json(orient=way) for way in ("columns", "index", "split", "records")},
    "JSON with a schema": FRAME.to_json(orient="table", index=False),
    "JSON lines": FRAME.to_json(orient="records", lines=True),
    "JSON rows": json.dumps(ROWS),
    "JSON, indented and wrapped": json.dumps({"count": 3, "result": {"items": RECORDS}}, indent=2),
    "JSON with NaN": json.dumps(FRAME.to_dict("list")),
    "JSON with a key left out": json.dumps(RECORDS).replace('"mass": null, ', ""),
    "Python columns": f"data = {CLEAN}",
    "Python records": repr(FRAME.to_dict("records")),
    "Python tuples": repr([tuple(row) for row in ROWS]),
    "Python frame": f"import pandas as pd\n\ndf = pd.DataFrame({CLEAN})  # towns\nprint(df)",
    "Python frame of rows": f"pd.DataFrame({ROWS[1:]}, columns={ROWS[0]})",
    "Python with NumPy": f"{CLEAN}".replace("None", "np.nan").replace("1.5", "np.float64(1.5)"),
    "Python with float": f"{CLEAN}".replace("None", "float('nan')"),
    "JavaScript": "const rows = " + json.dumps(RECORDS).replace('"mass"', "mass").replace("}]", "},];"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_same_as_clean(name):
    assert parse_table(SPELLINGS[name]).to_dict() == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(encoding, pack):
    assert read_table(pack(TSV.encode(encoding))).to_dict() == CLEAN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("item,cost\ntea £,5\ncake,7\n", "cp1252"),
        ("año,país\n2020,España\n2021,Perú\n", "cp1252"),
        ("город;число\nМосква;4\nКазань;5\n", "cp1251"),
        ("名前,年齢\n山田太郎,4\n鈴木,5\n", "cp932"),
        ("Temperature(°C),n\n1,2\n", "cp1252"),
        ("BMI,age\n22.5,30\n25,41\n", "ascii"),
        ("town,n\n" + "Bern,1\n" * 40_000 + "Köln,2\n", "utf-8"),
    ],
    ids=range(7),
)
def test_guessed_encoding(text, encoding):
    assert read_table(text.encode(encoding)).to_dict() == parse_table(text).to_dict()


def test_a_guessed_code_page_is_shown_and_can_be_changed():
    content = "town;n\nKöln;1\nBern;2\n".encode("mac-roman")
    assert "choose another encoding" in read_table(content).notes[0]
    assert read_table(content, encoding="mac-roman").to_dict()["town"] == ["Köln", "Bern"]
    with pytest.raises(InputError, match="Line 2 is not utf-8"):
        read_table(content, encoding="utf8")


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("a;b\n1,5;2,5\n3,5;4,5", {"a": [1.5, 3.5], "b": [2.5, 4.5]}),
        ("1,5;2,5\n3,5;4,5", {"column 1": [1.5, 3.5], "column 2": [2.5, 4.5]}),
        ("a b\n1,5 2,5\n3,5 4,5", {"a": [1.5, 3.5], "b": [2.5, 4.5]}),
        ("price\n1,5\n2,25\n3", {"price": [1.5, 2.25, 3]}),
        ("tags,n\na;b;c,1\nd;e;f,2", {"tags": ["a;b;c", "d;e;f"], "n": [1, 2]}),
        ("tags,n\na|b,1\nd|e,2", {"tags": ["a|b", "d|e"], "n": [1, 2]}),
        ("name;n\nLi, Jo;1\nWu, Al;2", {"name": ["Li, Jo", "Wu, Al"], "n": [1, 2]}),
        ("last, first;n\nLi, Jo;1\nWu, Al;2", {"last, first": ["Li, Jo", "Wu, Al"], "n": [1, 2]}),
        ("name\nNew York\nSan Jose\nBern", {"name": ["New York", "San Jose", "Bern"]}),
        ("a,b\n1,2", {"a": [1], "b": [2]}),
        ("a,b\nx,y", {"a": ["x"], "b": ["y"]}),
        ("[a],[b]\n1,2\n3,4", {"[a]": [1, 3], "[b]": [2, 4]}),
        ("%,n\n1,2\n3,4", {"%": [1, 3], "n": [2, 4]}),
        ("#,n\n1,2\n3,4", {"#": [1, 3], "n": [2, 4]}),
        ("sign|n\n-|-\n+|2\n+|3", {"sign": ["-", "+", "+"], "n": [None, 2, 3]}),
        ('a,b\n"say ""hi"", ok",1\n"x\r\ny",2', {"a": ['say "hi", ok', "x\ny"], "b": [1, 2]}),
        ('a,b\n"say \\"hi\\", ok",1\nx,2', {"a": ['say "hi", ok', "x"], "b": [1, 2]}),
        ('a,b\n3" nail,1\n5" nail,2', {"a": ['3" nail', '5" nail'], "b": [1, 2]}),
        ('a\tb\n"open\t1\nshut"\t2', {"a": ['"open', 'shut"'], "b": [1, 2]}),
        ('a\tb\n"\t1\n"\t2\nx\t3', {"a": ['"', '"', "x"], "b": [1, 2, 3]}),
        ('a\tb\n"x\ty"\t1\nz\t2', {"a": ["x\ty", "z"], "b": [1, 2]}),
        ("| a | b |\n|---|---|\n| x \\| y | 1 |\n| z | 2 |", {"a": ["x | y", "z"], "b": [1, 2]}),
        ("town n sold\nNew York 5 yes\nBern 6 no", {"town": ["New York", "Bern"], "n": [5, 6], "sold": ["yes", "no"]}),
        (
            "sky wind play\nsun weak no\nrain weak yes",
            {"sky": ["sun", "rain"], "wind": ["weak"] * 2, "play": ["no", "yes"]},
        ),
        ('[{"a": {"b": 1}, "c": true}, {"a": {"b": 2}, "c": false}]', {"a.b": [1, 2], "c": ["true", "false"]}),
        ("[[1, 2, 'a'],\n [3, 4, 'b']]", {"column 1": [1, 3], "column 2": [2, 4], "column 3": ["a", "b"]}),
        ("[[1.5 2. ]\n [3.  4. ]]", {"column 1": [1.5, 3], "column 2": [2, 4]}),
        ("array([[1.5, 2. ],\n       [3. , 4. ]])", {"column 1": [1.5, 3], "column 2": [2, 4]}),
        ('{"a": [1.250, 2.500], "b": ["1,5", "2,5"]}', {"a": [1.25, 2.5], "b": [1.5, 2.5]}),
    ],
)
def test_text_that_could_be_cut_another_way(text, columns):
    assert parse_table(text).to_dict() == columns


def test_a_print_that_is_wrapped_or_shortened():
    frame = pd.DataFrame({f"measure_{column}": range(column, column + 80) for column in range(9)})
    assert parse_table(frame.head(4).to_string(line_width=50)).to_dict() == frame.head(4).to_dict("list")
    shortened = parse_table(frame.to_string(max_rows=4, max_cols=2, show_dimensions=True))
    assert shortened.to_dict() == {"measure_0": [0, 1, 78, 79], "measure_8": [8, 9, 86, 87]}
    assert sum("not printed" in note for note in shortened.notes) == 2


def test_chosen_separator():
    assert parse_table("a~b\n1,5~2", separator="~").to_dict() == {"a": [1.5], "b": [2]}
    assert parse_table("a,x b\n1,5 2", separator="spaces").to_dict() == {"a,x": [1.5], "b": [2]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b",,\n,,\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"hello", "does not look like a table"),
        (b"Dear Jo, thank you for the file. I will read it soon.\nBest wishes, and see you then.", "look like a table"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<</A 1>>\nstream\n\0\1\2\3", "no table|neither text"),
        (b"\xff\xd8\xff\xe0" + bytes(range(256)), "neither text"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "cut off"),
        (json.dumps(RECORDS).encode()[:-20], "cut off"),
        (b"@relation r\n@attribute a numeric\n@attri", "cut off"),
        (b'{"a": [1, 2], "b": [1]}', "equally long"),
        (b"[__import__('os').getcwd(), 1]", "code"),
        (b"<html><body><p>Not found</p></body></html>", "no table"),
    ],
)
def test_what_is_no_table_gets_a_sentence(content, words):
    with pytest.raises(InputError, match=words):
        read_table(content)


def test_a_file_cut_inside_a_quote_is_reported():
    assert "cut off" in " ".join(parse_table('n,text\n1,"a, b"\n2,"c d"\n3,"e').notes)
