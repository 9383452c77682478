import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.core.errors import SettingsError
from app.core.questions import Change
from app.system.config import change_settings, load_settings, save_settings, with_changes
from app.system.config_edit import edited_text

SECTIONS = """\
# Main Street
store = "pc80586"  # from the letter

[sales]
path = 'exports/sales'  # nightly

[sales.marks.Type]
Void = "skip"  # asked the owner

# Buys come from the other PC.
[buys]
path = 'exports/buys'
"""
LAYOUTS = {
    "sections": SECTIONS,
    "inline": '# Main Street\nstore = "pc1"\nsales = {path="s", marks = {Type = {Void = "skip"}}}',
    "dotted": '# Main Street\nstore = "pc1"\nsales.path = "s"\nsales.marks.Type.Void = "skip"',
    "dotted in a section": '# Main Street\nstore = "pc1"\n[sales]\nmarks.Type.Void = "skip"\n'
    'path = "s"\ncolumns.code = "SKU"\n[buys]\npath = "b"',
    "scattered": '# Main Street\nstore = "pc1"\n[sales.marks.Type]\nVoid = "skip"\n'
    '[buys]\npath = "b"\n[sales]\npath = "s"\n[ably]\n[sales.marks.Paid]\nNo = "skip"',
}
LAYAWAY = Change(("sales", "marks", "Type", "Layaway"), "count")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "config.toml").write_text(SECTIONS)
    return tmp_path / "config.toml"


def test_a_change_adds_its_line_and_moves_no_other(file):
    change_settings(file, [LAYAWAY, Change(("sales", "no_code"), "skip")])
    assert file.read_text() == SECTIONS.replace(
        "# nightly\n", '# nightly\nno_code = "skip"\n'
    ).replace("the owner\n", 'the owner\nLayaway = "count"\n')


def test_windows_line_ends_are_kept(file):
    file.write_text(SECTIONS, newline="\r\n")
    change_settings(file, [LAYAWAY])
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(b"\r\n")


def test_a_mark_in_another_case_replaces_the_one_that_is_there(file):
    change_settings(file, [Change(("sales", "marks", "TYPE", " void"), "count")])
    assert 'Void = "count"  # asked the owner' in file.read_text()
    assert load_settings(file).sales.marks == {"Type": {"Void": "count"}}


@pytest.mark.parametrize(
    "bad",
    [
        Change(("sales", "no_code"), "guess"),
        Change(("sales", "path"), None),
        Change(("store", "name"), "x"),
        Change(("buys", "path"), "exports/sales"),
    ],
)
def test_one_bad_change_leaves_the_file_as_it_was(file, bad):
    with pytest.raises(SettingsError):
        change_settings(file, [LAYAWAY, bad])
    assert file.read_text() == SECTIONS
    with pytest.raises(SettingsError):
        with_changes(load_settings(file), [bad], file.parent)


def test_a_file_that_someone_has_just_broken_is_left_for_them(file):
    file.write_text("store = ")
    with pytest.raises(SettingsError, match="cannot be read"):
        change_settings(file, [LAYAWAY])
    assert file.read_text() == "store = "


ODD = st.sampled_from(["Type", "void", "*", "", "a.b", "No #", 'a"b', "é\\", "[x]\n"]) | st.text()
CHANGES = st.one_of(
    st.builds(
        Change,
        st.tuples(st.just("sales"), st.just("marks"), ODD, ODD),
        st.sampled_from(["skip", "return"]),
    ),
    st.builds(Change, st.just(("sales", "columns", "discount")), ODD),
    st.builds(Change, st.just(("sales", "check_against")), ODD | st.none()),
    st.builds(Change, st.just(("sales", "ignore_codes")), st.tuples(ODD, ODD)),
    st.builds(Change, st.just(("replace_existing",)), st.booleans() | st.none()),
    st.builds(Change, st.just(("daily_close", "path")), st.just("C:\\POS's files")),
    st.just(Change(("sales", "marks", "Type"), None)),
)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(changes=st.lists(CHANGES, max_size=5))
def test_the_preview_is_what_either_way_of_saving_gives(file, layout, changes):
    for save in (lambda _: change_settings(file, changes), lambda new: save_settings(file, new)):
        file.write_text(LAYOUTS[layout])
        preview = with_changes(load_settings(file), changes, file.parent)
        save(preview)
        assert load_settings(file) == preview
        assert file.read_text(encoding="utf-8").startswith("# Main Street\n")


def test_new_settings_are_written_as_a_person_would_write_them(tmp_path):
    text = f"""\
store = "pc1"

[sales]
path = "{tmp_path.as_posix()}"
query = '''SELECT *
FROM sales'''
no_code = "description"
price_is_each = true
check_against = ""

[sales.columns]
discount = ""
code = 'Item\\No'

[sales.marks."Tran Type"]
Void = "skip_ticket"
"*" = "count"
"""
    (tmp_path / "typed.toml").write_text(text)
    save_settings(tmp_path / "config.toml", load_settings(tmp_path / "typed.toml"))
    saved = (tmp_path / "config.toml").read_text()
    assert load_settings(tmp_path / "config.toml") == load_settings(tmp_path / "typed.toml")
    assert saved.partition("query")[2] == text.partition("query")[2]


def test_a_new_table_leaves_the_blank_line_above_the_next_section():
    text = '[sales]\npath = "a"\n\n[buys]\npath = "b"\n'
    edited = edited_text(text, [(("sales", "marks", "Type", "Void"), "skip")])
    assert edited.endswith('Void = "skip"\n\n[buys]\npath = "b"\n')
