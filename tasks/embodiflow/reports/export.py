"""What `embodiflow export` prints."""

import shlex

from embodiflow.kind import Row


def summary(made: Row) -> None:
    for precision, reason in made["rejected"].items():
        print(f"{precision} was not used: {reason}")
    folder = shlex.quote(made["folder"])
    print(
        f"Exported {made['name']}/{made['version']} in {made['precision']}.\n"
        f"Its {made['metric']} is {made['score']:.1f}, and the version's "
        f"{made['version_score']:.1f}. They differ on {made['changed']} of {made['examples']} "
        "validation examples.\n"
        f"To run it:\n  pip install -r {folder}/requirements.txt\n  python {folder} < inputs.jsonl"
    )
