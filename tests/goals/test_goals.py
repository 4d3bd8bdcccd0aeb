"""Goals as text, their scoring, and the split."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.baselines import lookup
from embodiflow.goals.config import SplitConfig
from embodiflow.goals.data.split import identity, normalise, placed, split_examples
from embodiflow.goals.metrics import compare, f1_scores, utility
from embodiflow.goals.model.codec import read_answer, write_answer
from embodiflow.goals.schema import Atom, Example, Goal

names = st.sampled_from(["cup", "Dish soap", "cat's bowl", "洗碗机", "tv_2", "बत्ती", "น้ำ"])
predicates = st.sampled_from(["ON", "open", "plugged in", "RINSE", "WASH"])
atoms = st.builds(lambda p, objects: Atom.of(p, *objects), predicates, st.lists(names, max_size=2))
goals = st.lists(atoms, max_size=6).map(Goal)


@given(goals)
def test_every_written_form_reads_back(goal):
    assert Goal.parse(str(goal)) == goal
    assert Goal.from_json(goal.to_json()) == goal
    assert read_answer(write_answer(goal)) == goal.as_answer()


@given(goals, st.randoms())
def test_order_spacing_and_case_do_not_matter(goal, rng):
    typed = " ;\n".join(str(atom).replace(",", " , ") for atom in rng.sample(goal, len(goal)))
    assert Goal.parse(typed.lower()) == goal


@given(st.text(max_size=40))
def test_any_text_is_a_goal_or_a_clear_error(text):
    try:
        goal = Goal.parse(text)
    except EmbodiflowError:
        return
    assert Goal.parse(str(goal)) == goal


@pytest.mark.parametrize("text", ["ON(a, b, c)", "ON(a", "ON(a), OFF(b)", "(a)", "ON(a,)"])
def test_a_malformed_goal_is_refused(text):
    with pytest.raises(EmbodiflowError):
        Goal.parse(text)


def test_f1_by_hand():
    reference = Goal.parse("ON(tv); ON(plate, table); ON(plate, table); RINSE|WASH")
    predicted = Goal.parse("ON(tv); OFF(ghost); ON(plate, table); ON(plate, table); WASH; RINSE")
    assert f1_scores([predicted], [reference]) == pytest.approx(
        {"node_f1": 200 / 3, "edge_f1": 200 / 3, "action_f1": 200 / 3, "all_f1": 200 / 3}
    )
    assert utility(Goal.parse("ON(table, plate); ON(tv)"), reference, 0.25) == pytest.approx(1 / 3)
    assert utility(Goal.parse("ON(plate, table)"), reference, 0.25) == pytest.approx(0.4 + 1 / 6)


@given(
    st.lists(st.sets(st.sampled_from("ABCD"), min_size=1), max_size=4),
    st.sets(st.sampled_from("ABCD")),
)
def test_overlapping_alternatives_match_as_many_as_possible(wanted, said):
    reference = Goal(Atom("|".join(sorted(choices))) for choices in wanted)
    orders = permutations([*said, *[None] * (4 - len(said))])
    most = max(
        sum(a in choices for a, choices in zip(order, wanted, strict=False)) for order in orders
    )
    right, wrong, missed = compare(Goal(map(Atom, said)), reference)
    assert (len(right), len(wrong), len(missed)) == (most, len(said) - most, len(wanted) - most)


@given(goals, goals)
def test_repeating_an_answer_gains_nothing(predicted, reference):
    assert compare(Goal(predicted * 3), reference) == compare(predicted, reference)


def test_lookup_prefers_the_commonest_goal_whose_objects_are_present():
    lamp, light = Goal.parse("ON(lamp)"), Goal.parse("ON(light)")
    known = [Example("x", goal=goal, title="Light") for goal in (lamp, lamp, light)]
    asked = [Example("y", ("light",), title="Light"), Example("y", title="light")]
    asked += [Example("a new task", ("light",))]
    assert lookup(known, asked) == [light, lamp, light]


def test_an_example_keeps_its_split_as_data_grows(examples):
    config = SplitConfig("instruction", 0.2, 0.2)
    few, many = split_examples(examples[:20], config), split_examples(examples, config)
    assert all(few[name] and set(few[name]) <= set(many[name]) for name in few)


@pytest.mark.parametrize("by", ["instruction", "family"])
def test_a_duplicate_of_a_held_out_example_never_trains(by):
    originals = [Example(f"open door {n}", family=f"task {n % 10}") for n in range(60)]
    twins = [Example(f"  Open DOOR {n}!", goal=Goal.parse(f"OPEN(door {n})")) for n in range(60)]
    parts = split_examples(originals + twins, SplitConfig(by, 0.2, 0.2))
    numbers = {
        name: {e.instruction.strip("!").split()[-1] for e in part} for name, part in parts.items()
    }
    assert all(numbers.values())
    assert not numbers["train"] & (numbers["validation"] | numbers["test"])
    families = {name: {e.family for e in part} - {""} for name, part in parts.items()}
    assert bool(families["train"] & families["test"]) == (by == "instruction")


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Lock the door!", "lock  the door", True),
        ("打开灯。", "打开灯", True),
        ("कमरा खोलो", "कमरे खोलो", False),
        ("heat to 1.5", "heat to 15", False),
        ("set it to -5", "set it to 5", False),
        ("bring the 🍎", "bring the 🍌", False),
    ],
)
def test_only_the_same_words_make_the_same_example(first, second, same):
    assert (identity(Example(first)) == identity(Example(second))) == same


placeable = st.builds(
    Example,
    st.sampled_from(["sit", "Sit!", "lie", "stand", "read", "eat"]),
    goal=st.sampled_from([Goal.parse(action) for action in ("SIT", "LIE", "EAT", "NONE")]),
    family=st.sampled_from(["", "", "rest"]),
    split=st.sampled_from(["", "", "", "train", "validation", "test"]),
    corrected=st.sampled_from([False, False, False, True]),
)


@given(st.lists(placeable, min_size=2, max_size=8), st.sampled_from(["instruction", "family"]))
def test_corrections_train_and_nothing_is_on_two_sides(examples, by):
    pairs = list(zip(examples, placed(examples, SplitConfig(by, 0.3, 0.3)), strict=True))
    assert all(split == "train" for example, split in pairs if example.corrected)
    for (one, here), (other, there) in permutations([pair for pair in pairs if pair[1]], 2):
        same_task = by == "family" and one.task == other.task
        if same_task or normalise(one.instruction) == normalise(other.instruction):
            assert here == there
