import pytest
from textual import events


async def burst(b, *keys):
    for key in keys:
        b.app.post_message(events.Key(key, key if len(key) == 1 else None))
    await b.settle()


async def test_typing_narrows_it_and_enter_acts(browse):
    async with browse() as b:
        await b.press("ctrl+p", *"Filter")
        assert b.shows("By kind or role") and not b.shows("Go back")
        await b.press("enter")
        assert b.shows("is:unprinted")


@pytest.mark.parametrize(
    ("typed", "first"),
    [("gob", "Go back"), ("qui", "Quit"), ("colours", "Theme"), ("sort", "Sort")],
)
async def test_it_finds_by_label_letters_or_hint(browse, typed, first):
    async with browse() as b:
        await b.press("ctrl+p", *typed)
        assert b.shows("▌", first)


async def test_with_no_match_it_says_so_and_stays(browse):
    async with browse() as b:
        await b.press("ctrl+p", *"helpzz", "pagedown", "up", "enter")
        await b.pilot.click("ChoiceList", offset=(5, 1))  # On the typed text.
        assert b.shows("helpzz", "Nothing matches")
        await b.press("backspace", "backspace")
        assert b.shows("▌", "Help")
        await b.press("ctrl+u")
        assert b.shows("Type to search") and b.shows("Go back")


async def test_a_burst_keeps_its_order_before_it_is_drawn(browse):
    async with browse() as b:
        await burst(b, "ctrl+p", "pagedown", "pageup", *"themx", "backspace", "enter")
        assert b.shows("▌", "✓", "textual-dark")
        await burst(b, *"gruvbox", "enter")
        assert b.app.theme == "gruvbox" and b.app.screen is b.browser


async def test_it_opens_from_the_search_box_and_takes_a_paste_and_a_click(browse):
    async with browse() as b:
        await b.press("/", "7", "ctrl+p")
        b.app.post_message(events.Paste("[/red]\x1b" * 999))
        await b.settle()
        assert b.shows("[/red]") and "\x1b" not in b.text
        await b.press("ctrl+u")
        await b.click("Keys and example queries")
        assert b.shows("Help") and not b.shows("Type to search")
        assert b.browser.box.value == "7"
