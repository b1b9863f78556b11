"""Actions and checks that the browser tests share."""

import base64

from axe_playwright_python.sync_playwright import Axe


def drop_files(page, selector, files):
    """Drop `files`, a mapping of names to bytes, as the operating system would."""
    page.evaluate(
        """([selector, files]) => {
            const dataTransfer = new DataTransfer();
            for (const [name, content] of files) {
                const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
                dataTransfer.items.add(new File([bytes], name));
            }
            const event = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
            document.querySelector(selector).dispatchEvent(event);
        }""",
        [selector, [[name, base64.b64encode(data).decode()] for name, data in files.items()]],
    )


def drop_from_disk(page, selector, *paths):
    """Drop real files or folders, which a script's own DataTransfer cannot stand for."""
    box = page.locator(selector).bounding_box()
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session = page.context.new_cdp_session(page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "data": data, **place})


def drag(page, selector, *points):
    """Press at the first point and release at the last, each given as shares of the element."""
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    for number, (x, y) in enumerate(points):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        if number == 0:
            page.mouse.down()
    page.mouse.up()


def assert_accessible(page, within=None):
    """No serious axe finding and no sideways scrolling, on a light desktop and a dark phone."""
    for scheme, width in (("dark", 375), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 900})
        found = Axe().run(page, within, options={"resultTypes": ["violations"], "preload": False})
        serious = [
            (violation["id"], [node["html"] for node in violation["nodes"]])
            for violation in found.response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
