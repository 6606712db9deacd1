import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.screens import every_screen

WCAG = {
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]},
    "resultTypes": ["violations"],
}
ON_ONE_SCREEN = ("turn", "cthulhu", "event", "discard", "over")
LAYOUT_FAULTS = """width => {
  const faults = [], name = element => `${element.tagName} ${element.id} ${element.innerText}`.slice(0, 60);
  if (document.documentElement.scrollWidth > width) faults.push("the page is too wide");
  for (const element of document.querySelectorAll("#app :is(a, button, input, select, summary, h1, h2, p, td)")) {
    if (!element.checkVisibility() || element.closest("[inert]")) continue;
    const box = (element.closest("label") ?? element).getBoundingClientRect();
    if (box.left < -0.5 || box.right > width + 0.5) faults.push(`off the screen: ${name(element)}`);
    if (!element.matches("a, button, input, select, summary")) continue;
    if (Math.min(box.width, box.height) < 43.9) faults.push(`too small: ${name(element)}`);
    if (element.matches("a, button") && element.scrollHeight > element.clientHeight + 2) faults.push(`cut off: ${name(element)}`);
  }
  return faults;
}"""  # noqa: E501


def check_every_screen(server, new_phone, language, players, size, check, font_size=16):
    def phone():
        made = new_phone(language, viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
        made.context.new_cdp_session(made.page).send(
            "Page.setFontSizes", {"fontSizes": {"standard": font_size}}
        )
        return made

    faults = []
    for name, shown in every_screen(server, phone, players):
        assert shown.page.evaluate("getComputedStyle(document.body).fontSize") == f"{font_size}px"
        found = shown.page.evaluate(LAYOUT_FAULTS, size[0]) + check(name, shown.page)
        faults += [f"{name}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def violations(name, page):
    found = Axe().run(page, options=WCAG).response["violations"]
    return [f"{rule['id']} {node['target']}" for rule in found for node in rule["nodes"]]


def scrolling(name, page):
    surplus = page.evaluate("""Math.max(...[...document.querySelectorAll("html, .scene")].map(
        box => box.scrollHeight - box.clientHeight))""")
    return [f"scrolls by {surplus} px"] if name.startswith(ON_ONE_SCREEN) and surplus > 0 else []


def nothing_more(name, page):
    return []


@pytest.mark.parametrize("language", ["de", "fr"])
def test_six_players_fit_a_small_phone_without_scrolling(server, new_phone, language):
    check_every_screen(server, new_phone, language, 6, (375, 667), scrolling)


def test_every_screen_passes_axe_at_320_pixels(server, new_phone):
    check_every_screen(server, new_phone, "fr", 3, (320, 568), violations)


def test_every_screen_is_usable_in_landscape(server, new_phone):
    check_every_screen(server, new_phone, "en", 6, (667, 375), nothing_more)


def test_every_screen_is_usable_with_text_twice_as_large(server, new_phone):
    check_every_screen(server, new_phone, "de", 6, (375, 667), nothing_more, font_size=32)
