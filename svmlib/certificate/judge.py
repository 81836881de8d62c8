"""A condition holds only if it does so however rounding erred, and fails only likewise."""

from functools import partial
from typing import Any

import numpy as np

from svmlib import kkt
from svmlib.certificate import wording
from svmlib.errors import InvalidInputError
from svmlib.inputs import Array, as_number, as_vector
from svmlib.intercept import best_b
from svmlib.kernels import Kernel, Linear
from svmlib.numerics.linalg import EPS
from svmlib.numerics.space import Candidate, Space, space_of
from svmlib.problem import Problem, dual, primal, slack
from svmlib.report import Condition, KKTReport

VISIBLE = 0.1  # of tol; a rescaling that moves the primal by less goes unmentioned
EQUAL = 1e-6  # residuals this close are a tie, which the first row wins and rounding does not


@np.errstate(all="ignore")  # an overflow shows in the report, as "undecided"
def check_kkt(
    X: Any,
    t: Any,
    alpha: Any,
    C: Any = 1.0,
    kernel: Kernel = Linear(),
    w: Any = None,
    b: Any = None,
    tol: float = 1e-8,
) -> KKTReport:
    """Judge anyone's α by the KKT conditions, (H8)–(H12) or (S4)–(S12), and the duality gap.

    Where many α are optimal, each of them passes.

    Parameters
    ----------
    X : array_like or data frame of shape (n, d)
        A row of numbers for each point. A flat ``X`` is one feature.
    t : array_like of shape (n,)
        Any two labels. The one that sorts last is t = +1.
    alpha : array_like of shape (n,)
        The multipliers to judge, without the labels' signs.
    C : float or array_like of shape (n,), default 1.0
        The cost of slack, for all the points or for each. ``math.inf`` is the hard margin.
    kernel : callable, default Linear()
        Any kernel that :func:`~svmlib.solve` takes.
    w : array_like of shape (d,), optional
        Weights to judge along with α, for the linear kernel only. By default w is Σ αᵢtᵢxᵢ.
    b : float, optional
        An intercept to judge along with α. By default b is the best one for that w.
    tol : float, default 1e-8
        The bound, between 0 and 1, on the gap and on every residual.

    Returns
    -------
    ~svmlib.KKTReport
        A row for each condition, and words for each one that fails. A wrong α is not an error.

    Raises
    ------
    ~svmlib.InvalidInputError
        If an argument is not valid or has the wrong length, if ``kernel`` is not a kernel on these
        points, or if ``w`` comes with another kernel than the linear one.

    Examples
    --------
    >>> import svmlib
    >>> svmlib.check_kkt([-1, 1], [-1, 1], alpha=[0.5, 0.5]).verdict
    'optimal'
    >>> failure = svmlib.check_kkt([-1, 1], [-1, 1], alpha=[1, 1]).failures[0]
    >>> print(failure.equation, failure.explanation)  # doctest: +NORMALIZE_WHITESPACE
    S9 row 0 lies beyond the margin, at t·g(x) = 2, so its α must be 0, but is 1.
    Lower it, until the point reaches the margin or α reaches 0.
    """
    problem = Problem.from_data(X, t, C, kernel)
    alpha, tol = as_vector(alpha, "alpha", problem.n), as_number(tol, "tol", 0, 1)
    b, space = None if b is None else as_number(b, "b"), space_of(problem, tol)
    if w is not None and not space.shows_w:
        raise InvalidInputError("w can be checked only with the linear kernel.")
    w = None if w is None else as_vector(w, "w", problem.X.shape[1], "columns")
    return certify(problem, space, space.evaluate(alpha, w), tol, b)


def certify(
    problem: Problem, space: Space, fit: Candidate, tol: float, b: float | None = None
) -> KKTReport:
    """The report on a candidate, with the given b or else the best one."""
    C, alpha, (margin, noise) = problem.C, fit.alpha, _margins(problem, space, fit, b)

    # Each residual as computed, at its best, and at its worst, which is at one end of the range.
    rounded = np.where(abs(alpha / C - 1) <= 4 * EPS, C, alpha)  # within a rounding of C is C
    at = partial(kkt.residuals, problem, rounded, unit=space.unit)
    low, high = ({key: r.max() for key, r in at(margin + e * noise).items()} for e in (-1, 1))
    computed, best = at(margin), at(np.clip(1, margin - noise, margin + noise))
    found: dict[str, Any] = {k: (computed[k], best[k], np.maximum(low[k], high[k])) for k in best}
    if not problem.hard:
        del found["S8"]  # ξ is defined to meet it
    if fit.w_of_alpha is not None:
        miss = kkt.stationarity(fit.w, fit.w_of_alpha, abs(alpha).sum() * space.spread)
        found["S4"] = miss, miss, miss.max()

    P, scale = kkt.best_primal(C, alpha, fit.squared_norm, margin)
    feasible = kkt.feasible_alpha(problem, alpha)
    # Where α was feasible up to rounding, moving it would only add more.
    moved = space.evaluate(feasible) if (abs(feasible - alpha) > 8 * EPS * feasible).any() else fit
    D = dual(moved.alpha, moved.alpha_Q_alpha)
    gap, doubt = kkt.gap(P, D), abs(alpha) @ noise / abs(P)
    # Merely storing an optimal α in doubles can lower the dual, and move the point that rescales.
    excuse = (EPS * np.linalg.norm(alpha * space.lengths)) ** 2 / abs(P)
    excuse += 2 * noise[abs(margin - 1) < noise].max(initial=0)
    found["gap"] = abs(gap), abs(gap) - doubt - excuse, abs(gap) + doubt

    reached = float(np.max([worst for _, _, worst in found.values()]) + EPS)
    if not space.carries(fit):
        found["S4"], reached = (found["S4"][0], np.zeros(1), np.inf), np.inf
    explain = partial(wording.explain, problem, fit, margin, b is not None, P, D)
    statements = wording.statements(problem, space).items()
    rows = tuple(_judge(key, *names, found.get(key), tol, explain) for key, names in statements)

    # A rescaling that removes only rounding, or does not show in the primal, needs no mention.
    xi, least = slack(margin), np.where(alpha < C, margin, np.inf).argmin()
    shows = abs(primal(fit.squared_norm, C, xi * np.isfinite(C)) - P) > VISIBLE * tol * P
    scale = float(scale) if shows and abs(margin[least] - 1) > 4 * noise[least] else 1.0
    gap = gap if rows[-1].status == "fails" else max(gap, 0.0)
    return KKTReport(rows, P, D, gap, tol, scale, primal(fit.squared_norm, C, xi), reached)


def _margins(problem: Problem, space: Space, fit: Candidate, b: Any) -> tuple[Array, Array]:
    """Each tᵢg(xᵢ), and how far rounding may have moved it."""
    if b is None:
        b = best_b(problem.t, problem.C, fit.f)
        distance = abs(problem.t - fit.f - b)  # b is read off the nearest point, whichever that is
        shift, noise = 0.0, fit.noise[distance <= distance.min() + 4 * fit.noise].max(initial=0)
    else:
        shift, noise = space.shift(fit)
    margin = problem.t * (fit.f + (b + shift))
    return margin, fit.noise + noise


def _judge(key: str, number: str, text: str, found: Any, tol: float, explain: Any) -> Condition:
    """One row of the report, from its residuals as computed, at their best and at their worst."""
    if found is None:
        return Condition(number, text, 0.0, "by definition")
    residuals, fails, worst = np.atleast_1d(found[0]), found[1] - EPS > tol, found[2] + EPS
    ranked = np.where(fails, residuals, 0) if fails.any() else residuals
    i = int(np.argmax(ranked >= ranked.max() - EQUAL * abs(ranked.max())))
    residual = max(float(residuals[i]), 0.0) + 0.0
    if worst <= tol:
        return Condition(number, text, residual, "holds")
    status, words = ("fails", explain(key, i)) if fails.any() else ("undecided", wording.UNDECIDED)
    row = None if key in ("S4", "S5", "gap") else i
    return Condition(number, text, residual, status, row, words)
