from unittest import mock

import pytest

from tf_textdet.training.config_sections import TrainSection
from tf_textdet.training.schedule import ScheduleClock, compute_learning_rate
from tf_textdet.training.state import TrainingState


@pytest.fixture
def monotonic():
    """The schedule's time source. Its `return_value` is the current time."""
    with mock.patch("tf_textdet.training.schedule.monotonic", return_value=0) as time_source:
        yield time_source


@pytest.mark.parametrize(
    ("schedule", "expected_rates"),
    [("linear", [0.05, 0.6, 0.2]), ("steps", [0.05, 0.1, 0.01]), ("constant", [0.05, 1, 1])],
)
def test_learning_rate_follows_schedule(schedule, expected_rates):
    options = TrainSection(learning_rate=1, schedule=schedule)
    rates = [compute_learning_rate(options, fraction) for fraction in (0, 0.4, 0.8)]
    assert rates == pytest.approx(expected_rates)


@pytest.mark.parametrize("step_limit", [1, 7, 10, 49])
def test_schedule_completes_at_step_limit(step_limit):
    progress = TrainingState()
    clock = ScheduleClock(progress, step_limit)
    for _ in range(step_limit):
        assert progress.done < 1
        clock.count_step()
        clock.update_progress(clock.compute_done_fraction())
    assert (progress.done, progress.step) == (1, step_limit)


def test_compile_time_shortens_schedule_without_advancing_it(monotonic):
    clock = ScheduleClock(TrainingState(), step_limit=1, remaining_seconds=100)
    clock.expect_compilation()
    fractions = []
    for step_end_time in (60, 70, 100):
        monotonic.return_value = step_end_time
        clock.count_step()
        fractions.append(clock.compute_done_fraction())
    assert fractions == [0, 0.25, 1]


def test_resumed_schedule_ends_before_reserved_time(monotonic):
    clock = ScheduleClock(TrainingState(done=0.5), step_limit=1, remaining_seconds=100)
    clock.reserved_seconds = 20
    monotonic.return_value = 40
    assert clock.compute_done_fraction() == 0.75


def test_schedule_is_complete_if_no_time_remains():
    clock = ScheduleClock(TrainingState(), step_limit=100, remaining_seconds=-1)
    assert clock.compute_done_fraction() == 1
