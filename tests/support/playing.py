"""Plays the editor's map with the keyboard."""


class Game:
    def __init__(self, editor, page):
        self.editor = editor
        self.page = page

    def until(self, condition):
        """Wait for a JavaScript condition on `state`, `run`, and the player's `x` and `y` at its head."""
        self.page.evaluate("import('/play/run.js').then((module) => { window.run = module.run; })")
        self.editor.until(self.page, f"((x, y) => {condition})(...(run.player?.head ?? [NaN, NaN]))")

    def read(self, expression):
        return self.page.evaluate(
            f"""async () => {{
                const {{state}} = await import("/core/store.js");
                const {{run}} = await import("/play/run.js");
                const [x, y] = run.player?.head ?? [];
                return {expression};
            }}"""
        )

    def start(self):
        self.page.keyboard.press("p")
        self.until("run.player")
        return self

    def hold(self, key, *, until):
        self.page.keyboard.down(key)
        self.until(until)
        self.page.keyboard.up(key)

    def wait(self, ticks):
        self.until(f"state.tick >= {self.read('state.tick') + ticks}")
