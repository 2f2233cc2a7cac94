"""The line of text at the top of the screen."""

from .canvas import Canvas

HELP = "[engine] engine    [more][less] power    [forward][back][left][right] fly    [slide_left][slide_right] slide"
HELP_SECONDS = 12.0
# The room between the top left corner and the minimap, in a whole screen and in half of one.
WIDTH, HALF_WIDTH = 740, 300


class Message:
    """What `Game.say` shows. At first it lists the controls."""

    def __init__(self) -> None:
        self.show(HELP, HELP_SECONDS)

    def show(self, words: str, seconds: float) -> None:
        self.words, self._seconds_left = words, seconds

    @property
    def is_help(self) -> bool:
        return self.words == HELP

    def update(self, dt: float) -> None:
        self._seconds_left -= dt
        if self._seconds_left <= 0:
            self.words = ""

    def draw(self, canvas: Canvas, is_half: bool) -> None:
        # In half of the screen the middle is the minimap's, and the top row is left to the game.
        width, x, y = (HALF_WIDTH, 48 + HALF_WIDTH / 2, 84) if is_half else (WIDTH, canvas.width / 2, 36)
        for row, line in enumerate(canvas.wrap(self.words, width, 17) if self.words else ()):
            canvas.label(line, (x, y + 34 * row), 17)
