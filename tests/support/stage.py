"""Works the stage and the timeline of `studio edit` with the mouse and the keyboard. Scripts only read the page."""

import json
from pathlib import Path

from tests.support.editor import repeat
from tests.support.studio import ok

TEMPLATES = Path(__file__).parents[2] / "packs/engine/builtin/templates"


def template(kind, name="basic"):
    return json.loads((TEMPLATES / kind / f"{name}.json").read_text("utf-8"))


class Stage:
    def __init__(self, editor, page):
        self.editor = editor
        self.page = page
        self.file = None

    def open(self, document):
        self.file = self.editor.save(document, "piece.json")
        self.editor.open(self.page, self.file)
        self.settle()

    def settle(self):
        """Wait until every edit is saved, and the stage and the timeline show it."""
        idle = "document.querySelectorAll(':is(.timeline, .stage-view)[aria-busy=false]').length === 2"
        # The first frame may find that the stage has a new size, and so ask for its scene again.
        for _ in range(2):
            self.editor.until(self.page, idle)
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def p(self, block_id):
        return self.editor.block(block_id, self.file)["p"]

    def text(self):
        return (self.editor.folder / self.file).read_text("utf-8")

    def validate(self):
        ok("validate", self.editor.folder / self.file)

    def read(self, expression):
        """Evaluate an expression on `state`, and on the exports of the stage's picture and the timeline's sheet."""
        return self.page.evaluate(
            f"""async () => {{
                const {{state}} = await import("/core/store.js");
                const {{shown, toScreen, view}} = await import("/stage/picture.js");
                const {{pixelsPerTick, tickAt}} = await import("/timeline/sheet.js");
                return {expression};
            }}"""
        )

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def choose(self, key, words):
        """Open a list with its shortcut, and take the first match of a search."""
        self.page.keyboard.press(key)
        self.page.keyboard.type(words)
        self.press("Enter")

    def try_a_colour(self, picker):
        """Open the browser's own picker, and choose another colour in it. It takes no keys until it has loaded."""
        picker.click()
        repeat(
            lambda: self.page.keyboard.press("ArrowDown", delay=50), until=lambda: self.read("state.draft")
        )
        self.settle()

    def drag(self, start, end, *, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        if release:
            self.page.mouse.up()
        self.settle()

    def click(self, place):
        self.page.mouse.click(*place)
        self.settle()

    def x_of(self, tick):
        return self.read(f"({tick} - tickAt(0)) * pixelsPerTick()")

    def seek(self, tick):
        box = self.page.locator(".timeline-ruler").bounding_box()
        self.click((self.x_of(tick), box["y"] + box["height"] - 4))
        assert self.read("state.tick") == tick

    def on_track(self, block_id, tick):
        """The place on the screen of a tick in a block's row, which is scrolled into view."""
        # In one script, since the rows are drawn again whenever the gate answers.
        y = self.page.evaluate(
            """(id) => {
                const row = document.querySelector(`[data-track="${id}"]`);
                row.scrollIntoView({block: "center", inline: "nearest"});
                return row.getBoundingClientRect().y + row.offsetHeight / 2;
            }""",
            block_id,
        )
        return self.x_of(tick), y

    def drag_time(self, block_id, start, end):
        self.drag(self.on_track(block_id, start), self.on_track(block_id, end))

    def on_stage(self, point):
        """The place on the screen of a point of the stage, in mm."""
        x, y = self.read(f"toScreen({list(point)})")
        box = self.page.locator(".stage-view").bounding_box()
        return box["x"] + x, box["y"] + y

    def bone(self, joint, actor="self"):
        """The start and the end of a joint's bone, in mm."""
        index = f"state.profile.rig.joints.findIndex((joint) => joint.name === '{joint}')"
        return self.read(f"shown.figures.find((figure) => figure.id === '{actor}').bones[{index}]")

    def drag_point(self, start, end, **options):
        self.drag(self.on_stage(start), self.on_stage(end), **options)

    def pixels_like(self, colour):
        """How many pixels of the stage have this colour."""
        return self.page.evaluate(
            """(wanted) => {
                const canvas = document.querySelector(".stage-view canvas.scene");
                const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
                let count = 0;
                for (let at = 0; at < data.length; at += 4) {
                    count += data[at] === wanted[0] && data[at + 1] === wanted[1] && data[at + 2] === wanted[2];
                }
                return count;
            }""",
            list(bytes.fromhex(colour[1:])),
        )
