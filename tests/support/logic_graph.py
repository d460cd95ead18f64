"""Works the editor's logic graph with the mouse and the keyboard. A port is named "owner.port"."""


class LogicGraph:
    def __init__(self, editor, page):
        self.editor = editor
        self.page = page
        self.why = page.get_by_role("note", name="Why")

    def open(self, document, name="arena.json"):
        self.editor.open(self.page, self.editor.save(document, name))
        self.settle()
        return self

    def settle(self):
        """Wait until every edit is on disk, and in the graph."""
        self.page.evaluate("async () => void (window.graphModel = await import('/graph/model.js'))")
        self.editor.until(self.page, "graphModel.isCurrent()")
        self.page.evaluate("new Promise(requestAnimationFrame)")

    def card(self, block_id):
        return self.page.locator(f'[data-card="{block_id}"]')

    def port(self, address):
        return self.page.locator(f'[data-port="{address}"]')

    def arrow(self, source, target):
        return self.page.locator(f'[data-wire="{source} {target}"]')

    def causes(self):
        """The wires that are marked as causes, each as "source target"."""
        marked = self.page.locator("[data-wire][data-cause]")
        return set(marked.evaluate_all("(wires) => wires.map((wire) => wire.dataset.wire)"))

    def add(self, *searches):
        """Bring in a block by its id, or add a node by its type. A `logic.and` gets the id "and"."""
        for search in searches:
            self.page.get_by_role("button", name="Add to graph").click()
            self.choose(search)

    def choose(self, search):
        """Take the open list's best match for some words."""
        self.page.get_by_role("combobox", name="Search").press_sequentially(search)
        self.press("Enter")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def select(self, block_id):
        self.card(block_id).locator("header").click()

    def start_wire(self, source, target):
        self.page.mouse.move(*_middle(self.port(source)))
        self.page.mouse.down()
        self.page.mouse.move(*_middle(self.port(target)), steps=2)

    def wire(self, source, target):
        """Drag from one port to another."""
        self.start_wire(source, target)
        self.page.mouse.up()
        self.settle()


def _middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
