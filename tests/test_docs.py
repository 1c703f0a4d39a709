from installer.bundle.manual import dead_links
from installer.shell import CHECKOUT


def test_every_link_leads_somewhere():
    assert dead_links([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/**/*.md")], CHECKOUT) == []
