"""Plays the editor's map with the keyboard."""

# The game and the scrubber count ticks by the time that each animation frame is given. Here that time moves only while
# a test waits, and only once the server has answered for the last ticks.
_TAKE_OVER_TIME = """async () => {
    const {state} = await import("/core/store.js");
    const {events} = await import("/play/run.js");
    const ticksPerStep = 4;
    let isAnswered = true;
    const {send} = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
        if (JSON.parse(text).route === "run-advance") isAnswered = false;
        send.call(this, text);
    };
    events.addEventListener("frame", () => (isAnswered = true));

    const time = (window.time = {ticks: 0, goal: null, isCaughtUp: () => isAnswered || state.mode !== "play"});
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request(() => callback((time.ticks * 1000) / 60));
    request(function step() {
        request(step);
        if (time.goal && time.isCaughtUp() && !time.goal()) time.ticks += ticksPerStep;
    });
}"""


class Game:
    """The game runs in real time."""

    def __init__(self, editor, page):
        self.editor = editor
        self.page = page

    def until(self, condition):
        """Wait for a JavaScript condition on `state`, `run`, and the player's `x` and `y` at its head."""
        self.page.evaluate("import('/play/run.js').then((module) => { window.run = module.run; })")
        self._wait_for(f"((x, y) => {condition})(...(run.player?.head ?? [NaN, NaN]))")

    def _wait_for(self, condition):
        self.editor.until(self.page, condition)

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


class SteppedGame(Game):
    """Time passes only in `until`, so the fighter stops at the same place however slow the machine is.

    Make it once the page is open.
    """

    def __init__(self, editor, page):
        super().__init__(editor, page)
        page.evaluate(_TAKE_OVER_TIME)

    def let_time_pass(self, ticks):
        """Wait for as long as some ticks take, even if the game is paused."""
        self.until(f"time.ticks >= {self.read('time.ticks') + ticks}")

    def _wait_for(self, condition):
        self.editor.until(self.page, f"(time.goal = () => {condition})() && time.isCaughtUp()")
        self.page.evaluate("time.goal = null")
