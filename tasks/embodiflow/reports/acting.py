"""What the robot did, as a person reads it in a terminal."""

from collections.abc import Iterable

from embodiflow.household.robot import Outcome


def outcome(result: Outcome) -> None:
    for skipped in result.passed_over:
        print(f"Passed over {skipped.goal}: {skipped.reason}.")
    if result.goal:
        print(f"Goal: {result.goal}")
    if not result.success:
        print(f"Nothing was done: {result.reason}.")
    elif not result.plan:
        print("Nothing had to be done: the goal already holds.")
    else:
        added, removed = result.changes()
        _section("Plan", (f"{at:>2}. {step}" for at, step in enumerate(result.plan, 1)))
        _section("Changes", [*(f"- {fact}" for fact in removed), *(f"+ {fact}" for fact in added)])
        print("\nThe simulator ran every step, and the goal holds.")


def _section(title: str, lines: Iterable[str]) -> None:
    if text := "".join(f"\n  {line}" for line in lines):
        print(f"\n{title}:{text}")
