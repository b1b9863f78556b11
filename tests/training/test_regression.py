import numpy as np
import pytest

from texture_scale.training import ridge
from texture_scale.training.fitting import Fitter, conformal_margin
from texture_scale.training.process import Steps, fit_process
from texture_scale.training.recipes import Training
from texture_scale.training.validation import leave_one_out, neighbour_folds, out_of_fold, rmse


def test_ridge_picks_the_penalty_that_refitting_would():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(25, 12))
    features -= features.mean(axis=0)
    targets = features[:, 0] + rng.normal(size=25)
    targets -= targets.mean()
    kernel = features @ features.T / 12

    def refitted_error(penalty):
        def predict(train, test):
            x, y = features[train] - features[train].mean(axis=0), targets[train]
            weights = np.linalg.solve(x.T @ x + 12 * penalty * np.eye(12), x.T @ y)
            return (features[test] - features[train].mean(axis=0)) @ weights + y.mean()

        return rmse(out_of_fold(predict, leave_one_out(25)) - targets)

    best = min(ridge._PENALTIES, key=refitted_error)
    expected = np.linalg.solve(kernel + best * np.eye(25), targets)
    assert ridge.dual_weights(kernel, targets) == pytest.approx(expected)


def test_the_process_learns_a_curve_and_obeys_a_belief():
    rng = np.random.default_rng(1)
    signal = rng.uniform(-2, 2, 60)
    # The second feature echoes the first, but a degradation moves it.
    features, moved = np.column_stack([signal, signal + rng.normal(0, 0.3, 60)]), [0, 0.5]
    jnd, trend, relevance = np.sin(signal), np.zeros(2), np.ones(2)
    free = fit_process(features, jnd + 0.1 * (features[:, 1] - signal), trend, relevance)
    belief = Steps(features, features + moved, 0, 1e4)
    steady = fit_process(
        features, jnd + 0.1 * (features[:, 1] - signal), trend, relevance, [belief]
    )
    assert rmse(steady.predict(features) - jnd) < 0.05
    before, after = (
        rmse(h.predict(features + moved) - h.predict(features)) for h in (free, steady)
    )
    assert after < before / 3


def test_a_held_out_rating_reaches_neither_the_estimate_nor_its_interval():
    rng = np.random.default_rng(2)
    features, jnd = rng.normal(size=(40, 5)), rng.uniform(0, 10, 40)

    def model(features, jnd):
        training = Training(features, lambda rows: ridge.fit_ridge(features[rows], jnd[rows]))
        return Fitter("complete", training, jnd).fit(np.arange(1, 40)).version

    spoiled = np.arange(40) == 0
    assert model(features, jnd) == model(features + 9 * spoiled[:, None], jnd + 99 * spoiled)
    assert model(features, jnd) != model(features, jnd + np.roll(spoiled, 1))


def test_folds_never_train_on_what_they_test():
    def predict(train, test):
        assert sorted([*train, *test]) == list(range(20))
        return test * 2.0

    assert out_of_fold(predict, neighbour_folds(20)[::-1]).tolist() == list(range(0, 40, 2))


def test_the_conformal_margin_allows_for_one_more_error():
    assert conformal_margin(-np.arange(1.0, 30)) == 27
    assert conformal_margin(np.array([1.0, -3, 2])) == 3
