"""Works the editor's map with the mouse and the keyboard. Places are in metres."""


class MapCanvas:
    def __init__(self, editor, page):
        self.editor = editor
        self.page = page

    def open(self, document, name="arena.json"):
        self.editor.open(self.page, self.editor.save(document, name))
        self.settle()
        return self

    def settle(self):
        """Wait until every edit is on disk, and on the screen."""
        self.page.evaluate(
            """async () => {
                const {additionsSettled} = await import("/map/clipboard.js");
                const {editsSettled} = await import("/core/edits.js");
                window.picture = await import("/map/picture.js");
                await additionsSettled();
                await editsSettled();
            }"""
        )
        self.editor.until(self.page, "picture.shown.doc === state.doc && picture.shown.tick === state.tick")
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def pixel(self, x, y):
        """Where a point of the map is on the page."""
        return self.page.evaluate(
            """(point) => {
                const {left, top} = picture.view.element.getBoundingClientRect();
                const [x, y] = picture.view.toScreen(point);
                return [left + x, top + y];
            }""",
            [x, y],
        )

    def hover(self, x, y):
        self.page.mouse.move(*self.pixel(x, y))

    def click(self, x, y, *, holding=None, button="left"):
        if holding:
            self.page.keyboard.down(holding)
        self.page.mouse.click(*self.pixel(x, y), button=button)
        if holding:
            self.page.keyboard.up(holding)
        self.settle()

    def start_drag(self, start, end, *, button="left"):
        self.hover(*start)
        self.page.mouse.down(button=button)
        self.page.mouse.move(*self.pixel(*end), steps=2)

    def drag(self, start, end, *, button="left"):
        self.start_drag(start, end, button=button)
        self.page.mouse.up(button=button)
        self.settle()

    def turn_wheel(self, right, down):
        """Playwright does not wait for the page to get a turn of the wheel, so this does."""
        self.page.evaluate("void (window.cameraBefore = picture.view.camera)")
        self.page.mouse.wheel(right, down)
        self.editor.until(self.page, "picture.view.camera !== cameraBefore")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def take(self, search):
        """Take up the palette's best match for some words."""
        self.page.keyboard.press("a")
        self.page.keyboard.type(search)
        self.page.keyboard.press("Enter")

    def place(self, search, x, y):
        self.take(search)
        self.click(x, y)

    @property
    def selection(self):
        return self.page.evaluate("import('/core/store.js').then(({state}) => state.selection)")

    def colour_at(self, x, y, layer=0):
        """The red, green, blue and alpha at a point: of the scene, or with layer 1, of the marks over it."""
        return self.page.evaluate(
            """([point, layer]) => {
                const canvas = picture.view.element.querySelectorAll("canvas")[layer];
                return [...canvas.getContext("2d").getImageData(...picture.view.toScreen(point), 1, 1).data];
            }""",
            [[x, y], layer],
        )
