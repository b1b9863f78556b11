import numpy as np
import pytest

from texture_scale.training import ridge
from texture_scale.training.fitting import conformal_margin
from texture_scale.training.process import Belief, Process
from texture_scale.training.robust import linked
from texture_scale.training.validation import (
    leave_one_out,
    neighbour_folds,
    out_of_fold,
    rmse,
    thirds,
)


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
    jnd = np.sin(signal) + 0.1 * (features[:, 1] - signal)
    process = Process.over(features, features[:0], features, np.zeros(2), np.ones(2))
    belief = Belief(process.covariance(features + moved) - process.kernel, 0, 1e4)
    free, steady = (process.head(process.fit(np.arange(60), jnd, held)) for held in ([], [belief]))
    assert rmse(steady.predict(features) - np.sin(signal)) < 0.05
    before, after = (
        rmse(h.predict(features + moved) - h.predict(features)) for h in (free, steady)
    )
    assert after < before / 3


def test_a_link_gives_ratings_the_mean_and_spread_of_the_estimates():
    assert linked(np.array([-1.0, 0, 1]), np.array([8.0, 2, 5])) == pytest.approx([2, 5, 8])


def test_the_outer_thirds_have_no_far_end():
    assert thirds(np.array([-5, 3.9, 4.1, 7.9, 8.1, 50]), 0, 12).tolist() == [0, 0, 1, 1, 2, 2]


def test_folds_never_train_on_what_they_test():
    def predict(train, test):
        assert sorted([*train, *test]) == list(range(20))
        return test * 2.0

    assert out_of_fold(predict, neighbour_folds(20)[::-1]).tolist() == list(range(0, 40, 2))


def test_the_conformal_margin_allows_for_one_more_error():
    assert conformal_margin(-np.arange(1.0, 30)) == 27
    assert conformal_margin(np.array([1.0, -3, 2])) == 3
