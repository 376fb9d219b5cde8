"""The page as a user works it."""

import base64
import json
import re
import zlib
from pathlib import Path

from playwright.sync_api import expect

PATIENCE_MS = 90_000  # The first test to use an algorithm may wait for the compiler.

ROOM = {
    "world": {
        "map": [".....", "S...G", ".....", "....."],
        "legend": {"G": {"terminal": True, "reward": 1}},
        "gamma": 0.9,
    },
    "agents": [{"algorithm": "q_learning", "alpha": 0.5, "explore": {"kind": "epsilon_greedy", "epsilon": 0.5}}],
}


def fragment(experiment):
    packed = zlib.compress(json.dumps(experiment).encode(), wbits=-15)
    return "#e=" + base64.urlsafe_b64encode(packed).decode().rstrip("=")


class Simulator:
    def __init__(self, page, address):
        page.set_default_timeout(PATIENCE_MS)
        self.page, self.address = page, address
        self.grid = page.get_by_role("grid", name="Grid")
        self.counter = page.locator("[data-steps]")
        self.alert = page.get_by_role("alert")

    def open(self, experiment=None, step=0):
        return self.goto(self.address + (f"{fragment(experiment)}&t={step}" if experiment else ""))

    def goto(self, url):
        self.page.goto(url)
        return self.ready()

    def ready(self):
        expect(self.page.locator(".formula").first).to_be_visible()
        expect(self.page.locator(".wait")).to_have_count(0)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def box(self, name):
        return self.page.get_by_role("spinbutton", name=name, exact=True)

    def type(self, name, value):
        self.box(name).fill(str(value))
        self.box(name).press("Enter")

    def unfold(self):
        self.page.get_by_text("Size, moves, seed and more").click()

    def choose_algorithm(self, name):
        self.page.get_by_role("combobox", name="Algorithm").select_option(name)

    def open_file(self, text):
        file = {"name": "mine.json", "mimeType": "application/json", "buffer": text.encode()}
        self.page.locator("input[type=file]").set_input_files(file)

    @property
    def steps(self):
        return int(self.counter.get_attribute("data-steps"))

    def expect_steps(self, count):
        expect(self.counter).to_have_attribute("data-steps", str(count))

    def set_speed(self, share):
        """0 is the slowest, and 1 flat out."""
        slider = self.page.get_by_role("slider", name="Speed")
        slider.fill(str(round(share * int(slider.get_attribute("max")))))

    def run_on(self, count):
        """Waits while a playing run takes at least `count` more steps."""
        self.page.locator(f"xpath=//*[@data-steps >= {self.steps + count}]").wait_for()

    def pause(self):
        self.press("Pause")
        expect(self.button("Play")).to_be_visible()

    def play_for(self, count, speed=0.8):
        self.set_speed(speed)
        self.press("Play")
        self.run_on(count)
        self.pause()

    def point(self, cell):
        corner = self.grid.bounding_box()
        size, left, top = self.grid.evaluate("({dataset}) => [+dataset.size, +dataset.left, +dataset.top]")
        return corner["x"] + left + (cell[1] + 0.5) * size, corner["y"] + top + (cell[0] + 0.5) * size

    def drag(self, first, *others, release=True):
        self.page.mouse.move(*self.point(first))
        self.page.mouse.down()
        for cell in others:
            self.page.mouse.move(*self.point(cell))
        if release:
            self.page.mouse.up()

    def draw(self, brush, *cells):
        self.press(brush)
        self.drag(*cells)

    def is_dark(self, cell):
        """Whether the canvas shows the cell as dark as a wall, a little off its middle."""
        read = """(canvas, [x, y]) => {
            const {left, top} = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left + 9, y - top + 9, 1, 1).data];
        }"""
        return max(self.grid.locator("canvas").evaluate(read, self.point(cell))[:3]) < 90

    def download(self, item):
        self.press("Export")
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=item).click()
        return Path(download.value.path()).read_bytes()

    def export(self, item):
        return json.loads(self.download(item))

    def results(self):
        return without_timing(self.export("Results"))

    def experiment(self):
        self.results()  # It is answered after every change that was sent before it.
        return self.export("Experiment file")

    def tile(self, cell):
        """The tile of the base world, which takes in the edits made at step 0."""
        world = self.experiment()["world"]
        sign = world["map"][cell[0]][cell[1]]
        return world["legend"].get(sign, sign)

    def link(self):
        """The address, once it names the step that the page shows."""
        expect(self.page).to_have_url(re.compile(f"&t={self.steps}$"))
        return self.page.url


def without_timing(results):
    return results | {"agents": [agent | {"seconds": None} for agent in results["agents"]]}
