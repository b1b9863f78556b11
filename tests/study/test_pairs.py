import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

from tests.study.simulation import (
    THESIS_ANSWERS,
    adaptive_answers,
    brodatz_scaling,
    error_jnd,
    judge,
    named,
    random_pairs,
)
from texture_scale.errors import StudyError
from texture_scale.image.frame import jnd_of_window
from texture_scale.study import anchor, fit_pairs, screen_choosers, screening, thurstone
from texture_scale.study.adaptive import Planner
from texture_scale.study.thurstone import Scaling, Tally

LADDER = Scaling(np.linspace(-3, 3, 12), 0.05)


def random_answers(truth, count, seed=0):
    rng = np.random.default_rng(seed)
    return judge(truth, random_pairs(len(truth.jnd), count, rng), rng)


def codes(result):
    return {warning.code for warning in result.warnings}


def test_one_jnd_is_chosen_three_times_in_four_and_lapses_bound_the_rest():
    assert thurstone.preference(np.array([1.0, -1, 0]), 0) == pytest.approx([0.75, 0.25, 0.5], 1e-4)
    assert thurstone.preference(np.array([50.0, -50]), 0.064) == pytest.approx([0.936, 0.064])


def test_the_fit_is_the_peak_that_a_general_optimiser_finds():
    answers = random_answers(LADDER, 1500)

    def cost(values):
        jnd, lapse = values[:-1], values[-1]
        ahead = norm.cdf(0.6745 * (jnd[answers[:, 0]] - jnd[answers[:, 1]]))
        prior = -0.5 * np.sum(jnd**2) / 16 + np.log(lapse) + 9 * np.log(0.5 - lapse)
        return -np.log(lapse + (1 - 2 * lapse) * ahead).sum() - prior

    best = minimize(cost, [0] * 12 + [0.1], bounds=[(None, None)] * 12 + [(1e-3, 0.4)]).x
    model = thurstone.fit(Tally.of(12, answers))
    assert model.jnd == pytest.approx(best[:-1], abs=0.02)
    assert model.lapse == pytest.approx(best[-1], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_study_the_size_of_the_thesis_gives_back_scales_and_lapse_rate(seed):
    truth = brodatz_scaling()
    result = fit_pairs(named(random_answers(truth, THESIS_ANSWERS, seed)), 0, 0)
    errors = [scale.jnd - truth.jnd[int(name)] for name, scale in result.scales.items()]
    assert len(errors) == 112
    assert np.sqrt(np.mean(np.square(errors))) < 0.35
    assert result.lapse == pytest.approx(0.064, abs=0.02)


@pytest.mark.slow
def test_adaptive_pairs_match_random_ones_with_under_half_the_answers():
    truth = brodatz_scaling()
    random = [error_jnd(truth, random_answers(truth, THESIS_ANSWERS, seed)) for seed in range(10)]
    # The choice of pairs is chaotic, so even rounding makes another draw. Hence the many seeds.
    adaptive = [
        error_jnd(truth, adaptive_answers(truth, 6900, rng, at_once=5))
        for rng in map(np.random.default_rng, range(8))
    ]
    assert np.mean(adaptive) <= np.mean(random)


@pytest.mark.parametrize("bootstraps", [200, None])
def test_deviations_are_the_size_of_the_real_errors(bootstraps):
    fits = [thurstone.fit(Tally.of(12, random_answers(LADDER, 1500, seed))) for seed in range(100)]
    result = fit_pairs(named(random_answers(LADDER, 1500)), bootstraps, simulations=0)
    real = np.std([fit.jnd for fit in fits], axis=0)
    assert np.mean([scale.sd for scale in result.scales.values()]) == pytest.approx(
        real.mean(), 0.2
    )
    assert result.lapse_sd == pytest.approx(np.std([fit.lapse for fit in fits]), 0.35)


def test_an_unbeaten_image_stays_finite_and_is_not_reported_as_certain():
    answers = named(random_answers(LADDER, 1500)) + [("giant", str(i)) for i in range(12)] * 20
    result = fit_pairs(answers, simulations=0)
    giant, *others = result.scales.values()
    assert (giant.wins, giant.comparisons) == (240, 240)
    assert others[0].jnd + 1 < giant.jnd < others[0].jnd + 7
    assert giant.sd > 2 * max(scale.sd for scale in others)
    assert "one_sided" in codes(result)


def test_a_single_answer_is_fitted_with_a_wide_deviation():
    result = fit_pairs([("a", "b")])
    assert result.scales["a"].jnd == pytest.approx(-result.scales["b"].jnd)
    assert 0 < result.scales["a"].jnd < 3 and result.scales["a"].sd > 1
    # The prior's own deviation is 5.2%, and one answer says next to nothing.
    assert result.lapse_sd == pytest.approx(0.05, abs=0.005)
    assert "few_comparisons" in codes(result)


@pytest.mark.parametrize("simulations", [12, 60])
def test_the_deviance_check_accepts_the_model_and_rejects_circular_preferences(simulations):
    honest = [
        fit_pairs(named(random_answers(LADDER, 1500, seed)), 0, simulations) for seed in range(10)
    ]
    assert sum(result.deviance.accepted for result in honest) >= 8
    circle = fit_pairs(
        [("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")] * 30, 0, simulations
    )
    assert not circle.deviance.accepted
    assert "poor_fit" in codes(circle)


def test_careless_participants_are_warned_of():
    answers = random_answers(Scaling(2 * LADDER.jnd, 0.25), 4000)
    assert "many_lapses" in codes(fit_pairs(named(answers), 0, 0))


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([], "no answers"),
        ([("a", "b"), ("a", "a")], "a is compared with itself"),
        ([("a", "b"), ("b", "c"), ("x", "y")], r"2 groups.*\(x, y\), \(a, b, c\)"),
        ([(str(i), str(i + 1)) for i in range(2001)], "at most 2000"),
    ],
)
def test_answers_that_share_no_scale_are_refused(answers, message):
    with pytest.raises(StudyError, match=message):
        fit_pairs(answers)


def test_anchoring_moves_the_zero_point_and_nothing_else():
    loose = fit_pairs(named(random_answers(LADDER, 600)), 0, 0)
    fixed = anchor(loose, {"3": 50, "8": 200, "absent": 1}, "a list")
    middle = (fixed.scales["3"].jnd + fixed.scales["8"].jnd) / 2
    assert middle == pytest.approx(jnd_of_window(100))
    assert np.ptp([fixed.scales[name].jnd - s.jnd for name, s in loose.scales.items()]) < 1e-9
    assert jnd_of_window(fixed.scales["5"].window_px_640) == pytest.approx(fixed.scales["5"].jnd)
    assert "absent" in fixed.warnings[-1].message
    with pytest.raises(StudyError, match="same names"):
        anchor(loose, {"absent": 1}, "a list")


def test_a_participant_sees_every_pair_before_any_returns():
    rng = np.random.default_rng(0)
    answers = seen = np.empty((0, 2), int)
    for _ in range(7):
        block = Planner(12, answers).next_pairs(rng, seen=seen)
        answers, seen = np.vstack([answers, judge(LADDER, block, rng)]), np.vstack([seen, block])
    assert len({frozenset(pair) for pair in seen[:60].tolist()}) == 60
    assert len({frozenset(pair) for pair in seen.tolist()}) == 66
    assert 0.3 < np.mean(seen[:, 0] < seen[:, 1]) < 0.7


@pytest.mark.parametrize("refit", [False, True])
def test_participants_who_start_together_are_spread_over_the_images(refit):
    rng, planner = np.random.default_rng(0), Planner(60)
    pending = np.empty((0, 2), int)
    for _ in range(3):
        planner = Planner(60, pending=pending) if refit else planner
        pending = np.vstack([pending, planner.next_pairs(rng)])
    assert len(np.unique(pending)) >= 55


@pytest.mark.parametrize(("answers", "blocks"), [(100, 1), (2500, 5), (25_000, 50)])
def test_a_fit_plans_more_blocks_the_more_answers_it_cost(answers, blocks):
    rng, planner = np.random.default_rng(0), Planner(12, random_answers(LADDER, answers))
    for _ in range(blocks):
        assert not planner.is_spent
        planner.next_pairs(rng)
    assert planner.is_spent


@pytest.mark.parametrize("size", [6, 12, 30])
def test_a_guesser_who_leaves_early_never_counts(size):
    truth, trials = Scaling(np.linspace(-4, 4, size), 0.05), min(4 * size, size * (size - 1) // 2)
    guessing = Scaling(np.zeros(size), 0.05)
    for seed, count in enumerate(range(1, int(0.85 * trials), 2)):
        answers = {str(n): random_answers(truth, trials, 100 * seed + n) for n in range(1, 6)}
        verdicts = screen_choosers(size, answers | {"gone": random_answers(guessing, count, seed)})
        reason = screening.TOO_FEW if count < 10 else screening.UNCHECKED
        assert {name: v.flag for name, v in verdicts.items() if v.flag} == {"gone": reason}


def test_a_careful_person_who_leaves_half_way_counts():
    truth = Scaling(np.linspace(-4, 4, 30), 0.05)
    answers = {str(n): random_answers(truth, 120 if n < 5 else 60, n) for n in range(10)}
    verdicts = screen_choosers(30, answers).values()
    assert [(v.flag, v.agreement > 0.7) for v in verdicts] == [(None, True)] * 10


def test_two_images_are_enough_to_plan():
    assert np.sort(Planner(2).next_pairs(np.random.default_rng(0))).tolist() == [[0, 1]] * 10
