"""The links of the README and the manual."""

import re
import unittest
from urllib.parse import unquote, urlsplit

from harness import SOURCE

README = (SOURCE / "README.md").resolve()
MANUAL = sorted(path.resolve() for path in (SOURCE / "doc").rglob("*.md"))


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """The anchors that GitHub gives the headings. It numbers those that repeat."""
    names = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
             for heading in re.findall(r"^#+ +(.*?) *$", prose(page), flags=re.M)]
    return {f"{name}-{repeat}" if repeat else name
            for name in names for repeat in range(names.count(name))}


def links(page):
    """The file and the anchor of each relative link or image."""
    text = re.sub(r"(`+).*?\1", "", prose(page))
    for url in map(urlsplit, re.findall(r"(?:\]\(|^\[[^]]+\]: +)([^)\s]+)", text, flags=re.M)):
        if not url.scheme:
            yield (page.parent / unquote(url.path)).resolve() if url.path else page, url.fragment


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        for page in README, *MANUAL:
            for target, anchor in links(page):
                with self.subTest(page=page.name, target=str(target)):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        listed = {target for target, _ in links(README) if target.suffix == ".md"}
        self.assertEqual(listed, set(MANUAL))


if __name__ == "__main__":
    unittest.main()
