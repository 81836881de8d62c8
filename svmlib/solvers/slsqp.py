"""The book's route (chapters 6 and 10): hand the dual to SciPy's SLSQP."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import Bounds, minimize

from svmlib.inputs import Array
from svmlib.numerics.space import Space
from svmlib.problem import Problem, dual, dual_matrix
from svmlib.solvers.finish import onto_bounds
from svmlib.solvers.progress import Watch

LIMIT = 500  # points; the time grows as n³
LARGE_ALPHA = 1e5  # in natural units; few problems have a larger one


def refusal(problem: Problem, space: Space) -> str | None:
    return f"takes at most {LIMIT} points" if problem.n > LIMIT else None


def guesses(problem: Problem, space: Space, watch: Watch) -> Iterator[Array]:
    t, C = problem.t, problem.C
    Q = dual_matrix(t, K=space.gram.block(np.arange(problem.n)))
    # SLSQP's first steps and tolerances are absolute, so solve for a = α / scale, with a ≲ 1.
    scale = min(C.max(), LARGE_ALPHA * space.unit)
    result = minimize(
        # Maximise the dual, (H22) or (S18),
        lambda a: -dual(a, scale * a @ Q @ a),
        x0=np.zeros(problem.n),
        jac=lambda a: scale * Q @ a - 1,
        method="SLSQP",
        # subject to αᵀt = 0 and 0 ≤ α ≤ C, (H23) or (S19).
        constraints={"type": "eq", "fun": lambda a: a @ t, "jac": lambda a: t},
        bounds=Bounds(0, C / scale),
        options={"ftol": 1e-8, "maxiter": 200},
        callback=lambda a: watch.gap(problem, scale * a, f=scale * t * (Q @ a)),
    )
    # result.success says little, so we leave it to the certificate to judge.
    yield onto_bounds(scale * result.x, C)
