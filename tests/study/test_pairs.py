import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import norm
from threadpoolctl import threadpool_limits

from benchmarks.studies import THESIS_ANSWERS, brodatz_observer, error_jnd, named
from texture_scale.errors import StudyError
from texture_scale.image.frame import jnd_of_window
from texture_scale.study import anchor, fit_pairs, next_pairs, thurstone
from texture_scale.study.simulation import adaptive_answers, judge, random_pairs
from texture_scale.study.thurstone import Observer, Tally

LADDER = Observer(np.linspace(-3, 3, 12), 0.05)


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
    truth = brodatz_observer()
    result = fit_pairs(named(random_answers(truth, THESIS_ANSWERS, seed)), 0, 0)
    errors = [scale.jnd - truth.jnd[int(name)] for name, scale in result.scales.items()]
    assert len(errors) == 112
    assert np.sqrt(np.mean(np.square(errors))) < 0.35
    assert result.lapse == pytest.approx(0.064, abs=0.02)


def test_adaptive_pairs_match_random_ones_with_under_half_the_answers():
    truth = brodatz_observer()
    random = [error_jnd(truth, random_answers(truth, THESIS_ANSWERS, seed)) for seed in range(10)]
    # The choice of pairs is chaotic, so even rounding makes another draw. Hence the many seeds.
    with threadpool_limits(1):
        adaptive = [
            error_jnd(truth, adaptive_answers(truth, 6900, rng, at_once=5))
            for rng in map(np.random.default_rng, range(10))
        ]
    assert np.mean(adaptive) <= np.mean(random)


def test_bootstrap_deviations_are_the_size_of_the_real_errors():
    fits = [thurstone.fit(Tally.of(12, random_answers(LADDER, 1500, seed))) for seed in range(100)]
    result = fit_pairs(named(random_answers(LADDER, 1500)), bootstraps=200, simulations=0)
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
    assert "few_comparisons" in codes(result)


def test_the_deviance_check_accepts_the_model_and_rejects_circular_preferences():
    honest = [fit_pairs(named(random_answers(LADDER, 1500, seed)), 0, 100) for seed in range(10)]
    assert sum(result.deviance.accepted for result in honest) >= 8
    circle = fit_pairs([("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")] * 30, 0)
    assert not circle.deviance.accepted
    assert "poor_fit" in codes(circle)


def test_careless_participants_are_warned_of():
    answers = random_answers(Observer(2 * LADDER.jnd, 0.25), 4000)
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
        block = next_pairs(12, answers, rng, seen=seen)
        answers, seen = np.vstack([answers, judge(LADDER, block, rng)]), np.vstack([seen, block])
    assert len({frozenset(pair) for pair in seen[:60].tolist()}) == 60
    assert len({frozenset(pair) for pair in seen.tolist()}) == 66
    assert 0.3 < np.mean(seen[:, 0] < seen[:, 1]) < 0.7


def test_participants_who_start_together_are_spread_over_the_images():
    rng = np.random.default_rng(0)
    pending = np.empty((0, 2), int)
    for _ in range(3):
        pending = np.vstack([pending, next_pairs(60, [], rng, pending=pending)])
    assert len(np.unique(pending)) >= 55


def test_two_images_are_enough_to_plan():
    assert np.sort(next_pairs(2, [], np.random.default_rng(0))).tolist() == [[0, 1]] * 10
