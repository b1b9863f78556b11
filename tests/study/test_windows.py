import numpy as np
import pytest

from tests.study.simulation import window_settings
from texture_scale.errors import StudyError
from texture_scale.study import Setting, fit_windows, screening
from texture_scale.training.album import ground_truth

TRUTH = {f"D{n}": float(jnd) for n, jnd in enumerate(ground_truth().jnd[:40], 1)}
BIASES = {"a": (-0.8, 1.4), "b": (0.6, 0.6), "c": (0.4, 1.2), "d": (-0.2, 0.8), "e": (0, 1)}


def panel(seed=0, noise=0.25, truth=TRUTH):
    rng = np.random.default_rng(seed)
    return [
        setting
        for name, (offset, gain) in BIASES.items()
        for setting in window_settings(name, truth, rng, offset, gain, noise)
    ]


def errors(result):
    return np.array([scale.jnd - TRUTH[name] for name, scale in result.scales.items()])


def flags(result):
    return {name: observer.flag for name, observer in result.observers.items() if observer.flag}


def test_alignment_removes_planted_biases_exactly_when_there_is_no_noise():
    result = fit_windows(panel(noise=0))
    for name, observer in result.observers.items():
        assert (observer.offset, observer.gain) == pytest.approx(BIASES[name], abs=1e-4)
    assert np.abs(errors(result)).max() < 1e-3
    assert max(scale.log2_px_sd for scale in result.scales.values()) < 1e-4
    assert min(scale.raw_log2_px_sd for scale in result.scales.values()) > 0.2


def test_noisy_settings_keep_the_scale_its_spread_and_get_honest_errors():
    results = [fit_windows(panel(seed)) for seed in range(10)]
    assert [flags(result) for result in results] == [{}] * 10
    true = [TRUTH[name] for result in results for name in result.scales]
    scales = [scale for result in results for scale in result.scales.values()]
    assert np.polyfit(true, [scale.jnd for scale in scales], 1)[0] == pytest.approx(1, abs=0.03)
    real = np.std([errors(result) for result in results])
    assert np.mean([scale.sd for scale in scales]) == pytest.approx(real, 0.15)


def test_an_image_is_not_biased_by_who_happened_to_see_it():
    unseen = {"a": list(TRUTH)[:20], "b": list(TRUTH)[20:]}
    settings = [s for s in panel(noise=0) if s.image not in unseen.get(s.observer, ())]
    result = fit_windows(settings)
    true = [TRUTH[name] for name in result.scales]
    assert np.corrcoef(true, [scale.jnd for scale in result.scales.values()])[0, 1] > 0.9999


@pytest.mark.parametrize("repeats", [1, 2])
@pytest.mark.parametrize("seed", range(5))
def test_a_random_responder_is_flagged_and_changes_nothing(seed, repeats):
    rng = np.random.default_rng(100 + seed)
    guesses = window_settings("guesser", TRUTH, rng, gain=0, noise=0.8, repeats=repeats)
    result = fit_windows(panel(seed) + guesses)
    assert list(flags(result)) == ["guesser"]
    assert result.scales == fit_windows(panel(seed)).scales
    assert "guesser" in result.warnings[0].message


def test_each_kind_of_unreliable_observer_is_named():
    rng = np.random.default_rng(0)
    extra = [
        *window_settings("backwards", TRUTH, rng, gain=-1, noise=0.1),
        *window_settings("stuck", TRUTH, rng, gain=0, noise=0),
        *window_settings("sloppy", TRUTH, rng, noise=0.6),
        Setting("gone", "D1", 300),
    ]
    assert flags(fit_windows(panel() + extra)) == {
        "backwards": "disagrees with the others",
        "stuck": "always the same size",
        "sloppy": "disagrees with their own repeats",
        "gone": "too few answers",
    }


@pytest.mark.parametrize("images", [6, 12, 30])
def test_a_careless_early_leaver_changes_nothing(images):
    for seed, count in enumerate([3, 3, 5, 5, 6, 6, 8, 10, 10, 3 * images // 2]):
        rng = np.random.default_rng(seed)
        truth = {name: TRUTH[name] for name in rng.choice(list(TRUTH), images, replace=False)}
        careless = window_settings("gone", truth, rng, offset=1, gain=0, noise=0.8)[:count]
        careful = panel(seed, truth=truth)
        result = fit_windows(careful + careless)
        assert result.observers["gone"].flag
        assert result.scales == fit_windows(careful).scales


def test_a_crowd_of_leavers_does_not_outvote_those_who_finished():
    rng = np.random.default_rng(0)
    crowd = [s for n in range(15) for s in window_settings(str(n), TRUTH, rng, gain=0)[:12]]
    assert set(flags(fit_windows(panel() + crowd)).values()) == {screening.UNCHECKED}
    assert fit_windows(panel() + crowd).scales == fit_windows(panel()).scales


def test_a_careful_leaver_counts_but_their_taste_moves_no_other_image():
    half = window_settings("half", TRUTH, np.random.default_rng(0), offset=1.5, noise=0.25)[:20]
    before, after = fit_windows(panel()), fit_windows(panel() + half)
    assert flags(after) == {} and after.scales["D1"].observers == 6
    for name in list(TRUTH)[20:]:
        assert after.scales[name].jnd == pytest.approx(before.scales[name].jnd, abs=0.02)


def test_a_study_too_small_to_check_anyone_says_so():
    result = fit_windows(panel(truth={name: TRUTH[name] for name in ("D1", "D2", "D4")}))
    assert [warning.code for warning in result.warnings] == ["unchecked_observers"]


def test_images_that_are_all_alike_give_a_warning_instead_of_flags():
    result = fit_windows(panel(truth=dict.fromkeys(TRUTH, 6.0)))
    assert flags(result) == {}
    assert [warning.code for warning in result.warnings] == ["low_agreement"]


def test_consistency_is_the_correlation_of_log_sizes():
    settings = panel()
    sizes = np.log2([setting.size_px_640 for setting in settings]).reshape(5, 2, 40)
    result = fit_windows(settings)
    assert result.within == pytest.approx(np.mean([np.corrcoef(rounds)[0, 1] for rounds in sizes]))
    between = np.corrcoef(sizes.mean(axis=1))[np.triu_indices(5, 1)]
    assert result.between == pytest.approx(between.mean())


def test_one_observer_gives_geometric_means_and_no_deviation():
    result = fit_windows([Setting("a", "x", 50, 2), Setting("a", "x", 200, 4)])
    assert result.scales["x"].window_px_640 == pytest.approx(100)
    assert result.scales["x"].sd is None
    assert result.observers["a"].median_seconds == 3


@pytest.mark.parametrize("settings", [[], [Setting("a", "x", 0)], [Setting("a", "x", np.nan)]])
def test_unusable_settings_are_refused(settings):
    with pytest.raises(StudyError):
        fit_windows(settings)
