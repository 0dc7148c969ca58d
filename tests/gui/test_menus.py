"""Every action can be found in a menu, and reached by keys that nothing else has."""

import re
from collections import Counter

from PySide6.QtGui import QAction


def menus_of(menu):
    yield menu
    for action in menu.actions():
        if action.menu():
            yield from menus_of(action.menu())


def test_every_action_is_in_a_menu_with_keys_of_its_own(launch):
    window = launch().window
    listed = {action for menu in menus_of(window.menuBar()) for action in menu.actions()}
    groups = (window.act, window.study.act, window.batch, window.views.colony_act)
    actions = {each for group in groups for each in vars(group).values() if isinstance(each, QAction)}
    twins = {window.act.delete_key, window.views.colony_act.put_down}
    assert actions - listed == twins, "which do what a listed one does, in another place"
    keys = Counter(key.toString() for action in listed for key in action.shortcuts())
    assert len(keys) > 100 and [key for key, count in keys.items() if count > 1] == []


def test_no_two_entries_of_a_menu_share_a_letter(launch):
    faults = []
    for menu in menus_of(launch().window.menuBar()):
        texts = [action.text() for action in menu.actions() if not action.isSeparator()]
        letters = {text: "".join(re.findall("&(.)", text)).lower() for text in texts}
        counts = Counter(letters.values())
        faults += [text for text, letter in letters.items() if letter and counts[letter] > 1]
    assert faults == []


def test_what_is_hidden_stays_hidden_next_time(launch, other_film):
    user = launch(other_film.path)
    user.keys("Ctrl+4", "Ctrl+2")
    user.close()
    window = launch().window
    overlay = window.video.view.overlay
    assert not window.strip.isVisible() and not overlay.show_segments and overlay.show_path
