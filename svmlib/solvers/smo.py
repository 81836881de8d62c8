"""Sequential minimal optimisation: improve two multipliers at a time (chapter 18).

In terms of u = αt, each uᵢ lies in a box and Σ u = 0, so one rises as another falls. The dual's
gradient is r = t − f (18.1), and α is optimal when no u that can rise has a larger r than one that
can fall (18.3). The steps are taken within a block of the worst offenders, on a small piece of K;
only then is r brought up to date everywhere, by one matrix product.
"""

from collections.abc import Iterator

import numpy as np

from svmlib.inputs import Array
from svmlib.intercept import b_bounds
from svmlib.numerics.linalg import TINY
from svmlib.numerics.space import Space
from svmlib.problem import Problem
from svmlib.solvers.progress import Watch
from svmlib.solvers.proximal import FREE_LIMIT

LIMIT = 200_000  # points; the time grows at least as n²
BLOCK = 512  # variables; their piece of K stays in the processor's cache
STEPS_PER_POINT = 300  # then SMO is zigzagging, and gives up
FIRST_AIM, LAST_AIM = 1e-4, 1e-13  # violations of (18.3): enough for the finish, and only rounding
PATIENCE = 3  # steps for each point, after which the finish does better, however far it must go
GRACE = 1000  # steps added to that, so that SMO solves a small problem by itself
NEARER = 100  # a later guess waits until the violation is this many times smaller
BLOCK_AIM = 0.1  # of the violation; beyond that, a fresh block gains more than this one
FLAT = 1e-15  # the least η, beside K: two equal points have none, and their step runs to the box


def refusal(problem: Problem, space: Space) -> str | None:
    return f"takes at most {LIMIT:,} points" if problem.n > LIMIT else None


def guesses(problem: Problem, space: Space, watch: Watch) -> Iterator[Array]:
    t, n, (low, high) = problem.t, problem.n, problem.box
    u, r, block = np.zeros(n), t.copy(), np.arange(0)
    steps, aim, patience = 0, FIRST_AIM, PATIENCE * n + GRACE

    while steps < STEPS_PER_POINT * n:
        watch.gap(problem, u * t, f=t - r)
        rising, falling = b_bounds(u, r, low, high)
        violation = rising.max() - falling.min()  # of (18.3)
        if not violation >= LAST_AIM:  # or r has overflowed
            break
        free = np.count_nonzero((low < u) & (u < high))
        if (violation < aim or steps > patience) and free <= FREE_LIMIT:
            yield abs(u)
            # Given room, the finish on K ends alike from any guess. The other needs a near one.
            if free < FREE_LIMIT / 2 and not space.by_coordinates:
                return
            aim, patience = violation / NEARER, 2 * steps

        # Some free variables of the last block stay, or the blocks undo one another's work.
        stay = block[(low[block] < u[block]) & (u[block] < high[block])][: BLOCK // 2]
        each = (BLOCK - len(stay)) // 2
        worst = np.union1d(_smallest(-rising, each), _smallest(falling, each))
        block = np.concatenate([np.setdiff1d(worst, stay), stay])

        K = space.gram.block(block)
        new = u.copy()
        new[block], taken = _pair_steps(
            K, u[block], r[block], low[block], high[block], BLOCK_AIM * violation
        )
        r -= (new - u) @ space.gram
        u, steps = new, steps + taken
    yield abs(u)


def _smallest(values: Array, count: int) -> Array:
    return np.argpartition(values, min(count, len(values) - 1))[:count]


def _pair_steps(
    K: Array, u: Array, r: Array, low: Array, high: Array, aim: float
) -> tuple[Array, int]:
    """Take two-variable steps until no pair violates the KKT conditions by more than `aim`."""
    diagonal = K.diagonal().copy()
    flat = FLAT * diagonal.max() + TINY
    # Adding 0 or ∓∞ is a quick way to pass over the variables that cannot move.
    can_rise, can_fall = b_bounds(u, 0 * r, low, high)
    for taken in range(1, 4 * BLOCK):  # noqa: B007
        i = (r + can_rise).argmax()
        slope = r[i] - r - can_fall
        eta = np.maximum(diagonal[i] + diagonal - 2 * K[i], flat)  # (18.1)
        j = (slope / np.sqrt(eta)).argmax()  # the partner that gains most: slope² / 2η
        if slope[j] < aim and slope.max() < aim:
            break
        room_i, room_j = high[i] - u[i], u[j] - low[j]
        delta = min(slope[j] / eta[j], room_i, room_j)  # (18.2)
        u[i], can_rise[i] = (high[i], -np.inf) if delta == room_i else (u[i] + delta, 0)
        u[j], can_fall[j] = (low[j], np.inf) if delta == room_j else (u[j] - delta, 0)
        can_fall[i] = can_rise[j] = 0
        r -= delta * (K[i] - K[j])
    return u, taken
