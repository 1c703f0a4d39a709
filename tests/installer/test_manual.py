import pytest

from installer.bundle import manual
from installer.shell import CHECKOUT, SetupError


def copied(tmp_path, page):
    files = {"docs/a.md": page, "examples/hand.toml": "", "CHANGELOG.md": "# Changes", "schemas/hand.json": "{}"}
    for name, text in files.items():
        (file := tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    manual.copy(tmp_path / "checkout", tmp_path / "bundle")
    return tmp_path / "bundle"


def test_the_index_leads_to_every_page_of_the_manual(tmp_path):
    manual.copy(CHECKOUT, tmp_path)
    index = (tmp_path / manual.INDEX).read_text(encoding="utf-8")
    pages = [page.name for page in CHECKOUT.glob("docs/*.md")]
    assert pages and [page for page in pages if f"]({page})" not in index] == []


@pytest.mark.parametrize("link", ["../schemas/hand.json", "../schemas"])
def test_what_a_page_links_to_comes_with_it(tmp_path, link):
    bundle = copied(tmp_path, f"# Dealing\n[schema]({link}) [site](https://example.org/a#b)")
    assert (bundle / "schemas/hand.json").read_text() == "{}"
    assert (bundle / manual.INDEX).read_text().endswith("- [Dealing](a.md)\n- [Changes](../CHANGELOG.md)\n")


@pytest.mark.parametrize("link", ["gone.md", "#gone", "../CHANGELOG.md#gone", "#a-comment", "../.."])
def test_a_dead_link_stops_the_build(tmp_path, link):
    with pytest.raises(SetupError, match=r"lead nowhere in the bundle: a\.md to "):
        copied(tmp_path, f"# Dealing\n[link]({link})\n```sh\n# a comment\n```\n")
