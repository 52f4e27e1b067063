import io
import re
import sys

import pytest

import isinglass as ig
from isinglass import progress as module
from isinglass.progress import progress, report_as_lines


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes `clock.step` seconds."""

    class Clock:
        now, step = 1000.0, 0.0

        def __call__(self):
            self.now += self.step
            return self.now

    monkeypatch.setattr("tqdm.std.time", clock := Clock())
    monkeypatch.setattr(module, "_job_options", {})
    return clock


@pytest.mark.parametrize(
    ("call", "activity"),
    [
        (lambda: ig.sample_ising(4, 0.3, 5, 1, 10), "sampling"),
        (lambda: ig.density_of_states([[1, 2, 4], [3, -1, 1]], [0, 1]), "density of states"),
    ],
)
@pytest.mark.parametrize(
    ("screen", "step", "shown"), [(Terminal, 2, True), (Terminal, 0, False), (io.StringIO, 2, False)]
)
def test_only_a_long_call_on_a_terminal_shows_a_bar(call, activity, screen, step, shown, clock, monkeypatch):
    monkeypatch.setattr(sys, "stderr", stream := screen())
    clock.step = step
    call()
    assert activity in stream.getvalue() if shown else stream.getvalue() == ""


def test_a_job_writes_a_whole_line_to_screen_and_log_every_half_minute(clock):
    screen, log = io.StringIO(), io.StringIO()
    report_as_lines("train_block block=3", screen, log)
    with progress(100, "training", "epochs") as bar:
        for _ in range(100):
            clock.now += 1
            bar.update()
    assert screen.getvalue() == log.getvalue()
    assert log.getvalue().startswith("train_block block=3: training 30%, 00:30 gone, about 01:10 left\n")
    assert re.findall(r"(\d+)%", log.getvalue()) == ["30", "60", "90"]


def test_a_notebook_shows_the_bar_although_it_is_no_terminal(clock, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", object())
    monkeypatch.setattr(sys, "stderr", stream := io.StringIO())
    clock.step = 2
    ig.sample_ising(4, 0.3, 5, 1, 10)
    assert "sampling" in stream.getvalue()


def test_a_bar_within_another_writes_no_control_codes_into_a_log(clock):
    report_as_lines("job", log := io.StringIO())
    with progress(2, "curves", "curves"), progress(2, "walking", "moves") as inner:
        clock.now += 40
        inner.update()
    assert "walking 50%" in log.getvalue() and "\x1b" not in log.getvalue()
