import re
import shlex

import click
import pytest

from installer.bundle.manual import dead_links
from installer.shell import CHECKOUT
from runtwice.cli.main import runtwice

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md")]
TEXT = "\n".join(page.read_text("utf-8") for page in PAGES)


def test_every_link_leads_somewhere():
    assert dead_links(PAGES, CHECKOUT) == []


def test_every_page_and_picture_is_linked_to():
    files = [*CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("docs/images/*.png")]
    assert [file.name for file in files if f"/{file.name})" not in TEXT] == []


@pytest.mark.parametrize("line", sorted(set(re.findall(r"(?m)(?:^|`|sudo )runtwice ([a-z][^`\n]*)", TEXT))))
def test_each_command_that_is_shown_exists_and_has_those_flags(line):
    command, words = runtwice, shlex.split(line, comments=True)
    while isinstance(command, click.Group) and words:
        command = command.get_command(None, words.pop(0))
    assert command
    flags = {"--help", *(flag for each in command.params for flag in (*each.opts, *each.secondary_opts))}
    assert {word for word in words if word.startswith("--")} <= flags
