"""Precisions and budgets, as the texts that the HONE_ variables take."""

from datetime import timedelta

#: "exact", "ieee" or a tolerance.
Precision = str | float
#: Seconds, or a text such as "500ms" or "exhaustive".
Budget = str | float | timedelta


def precision_text(precision: Precision | None) -> str | None:
    return None if precision is None else str(precision)


def budget_text(budget: Budget | None) -> str | None:
    if isinstance(budget, timedelta):
        budget = budget.total_seconds()
    return budget if budget is None or isinstance(budget, str) else f"{budget}s"
