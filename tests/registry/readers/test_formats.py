import pytest

from registry.readers import formats
from registry.readers.found import Member, Options

TEXTS = {
    "cpp": [
        "enum A { B = 010 };",
        "enum A : short { B = 010 }",
        "// message M {\nenum class A : int { B };",
        "union U { int a; };\nenum A { B };",
        "#include <a>\nclass A:\n  public B {};",
        'switch (a) { case B: return "b"; }',
    ],
    "proto": ['syntax = "proto3";', "enum A {\n B = 0;\n}", "message M { enum A { B = 0; } }"],
    "flatbuffers": ["enum A : ubyte (bit_flags) { B }", "enum A:byte { B, C }", "union U { A, B }"],
    "python": ["class A(IntEnum):\n  B = 1", "class A:\n  B = 1", "A = Enum('A', 'B')"],
    None: ["", "An enum is a list of names.\n"],
}


@pytest.mark.parametrize(("format", "text"), [(f, t) for f, texts in TEXTS.items() for t in texts])
def test_by_content(format, text):
    assert formats.by_content(text) == format


def test_a_suffix_counts_in_any_case():
    found = map(formats.by_suffix, ["a b.HPP", "a.Proto", "a.FBS", "a.py", "a.txt", "h"])
    assert list(found) == ["cpp", "proto", "flatbuffers", "python", None, None]


def test_pasted_python_keeps_its_indentation():
    job = formats.Job("paste.txt", b" 9 | class A(IntEnum):\r\n10 |     B = 7\r\n", Options())
    assert formats.read(job).findings.enums[0].members == (Member("B", 7, 2),)


@pytest.mark.parametrize(
    ("numbers", "warned"), [((1, 9, 10, 11), False), ((1, 2, 9, 10), True), ((1, 2, 3, 9), True)]
)
def test_lines_left_out_of_an_enum_are_warned_of(numbers, warned):
    text = "{}:namespace n;\n{}:enum A : byte {{\n{}:  B,\n{}:  C }}".format(*numbers)
    (enum,), warnings = formats.read(formats.Job("a.fbs", text.encode(), Options())).findings
    assert (bool(warnings), bool(enum.notes)) == (warned, warned)
