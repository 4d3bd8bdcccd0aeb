"""Plans for awkward scenes. The simulator has run every plan that these tests see."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embodiflow.errors import EmbodiflowError
from embodiflow.goals.schema import Answer, Atom, Candidate, Goal, Reason
from embodiflow.household.actions import ACTIONS
from embodiflow.household.obstacles import obstacle
from embodiflow.household.scene import RELATIONS, STATES, Fact, Scene, Step

SEATED = "3 character | | SITTING | INSIDE 2, ON 30"
HANDS_FULL = "3 character | | | INSIDE 1, HOLDS_RH 26, HOLDS_LH 27"


def steps(outcome):
    assert outcome.success, outcome.reason
    return [str(step) for step in outcome.plan if step.action != "WALK"]


def test_an_unplugged_appliance_is_plugged_in_after_standing_up(pursue):
    found = steps(pursue("ON(toaster)", SEATED))
    assert found == ["STANDUP", "PLUGIN toaster.14", "SWITCHON toaster.14"]


def test_nested_containers_are_opened_from_the_outside_and_closed_again(pursue):
    found = steps(pursue("ON(knife, table)"))
    assert found[:3] == ["OPEN cupboard.12", "OPEN box.13", "GRAB knife.25"]
    assert {"CLOSE cupboard.12", "CLOSE box.13"} < set(found)


def test_a_freezer_that_had_to_be_switched_off_is_left_running(pursue):
    outcome = pursue("HOLDS_RH(character, milk)")
    assert "SWITCHOFF freezer.11" in steps(outcome)
    assert "freezer.11)" not in [str(fact).partition("(")[2] for fact in outcome.changes()[0]]


def test_full_hands_are_freed_onto_a_surface(pursue):
    found = steps(pursue("HOLDS_RH(character, scarf)", HANDS_FULL))
    assert found == ["PUTBACK tray.26 table.10", "GRAB scarf.33"]


def test_the_left_hand_is_filled_with_the_help_of_a_second_object(pursue):
    outcome = pursue("HOLDS_LH(character, scarf)")
    assert [thing.name for thing in outcome.after.held] == ["scarf"]


def test_a_full_seat_is_cleared(pursue):
    found = steps(pursue("SITTING(character); ON(character, chair)"))
    assert (found[0], found[-1]) == ("GRAB novel.32", "SIT chair.31")


def test_what_is_beside_a_seat_is_reached_from_it(pursue):
    near = "30 bed | SITTABLE | | INSIDE 2, CLOSE 34"
    found = steps(pursue("ON(character, bed); CLOSE(character, television)", near))
    assert sorted(found) == ["FIND television.34", "SIT bed.30"]


def test_a_tray_is_not_carried_once_it_is_loaded(pursue):
    found = steps(pursue("ON(scarf, tray); ON(tray, table)"))
    assert found.index("GRAB tray.26") < found.index("PUTBACK scarf.33 tray.26")


def test_a_cup_is_picked_up_before_water_is_poured_into_it(pursue):
    found = steps(pursue("INSIDE(water, cup); HOLDS_RH(character, cup); DRINK"))
    assert found.index("GRAB cup.20") < found.index("POUR water.23 cup.20")


def test_the_television_is_on_before_it_is_watched(pursue):
    found = steps(pursue("ON(television); WATCH|LOOKAT"))
    assert found == ["SWITCHON television.34", "TURNTO television.34", "WATCH television.34"]


def test_a_goal_that_holds_takes_no_steps(pursue):
    assert steps(pursue("OFF(television); CLOSED(freezer); ON(novel, chair)")) == []


@pytest.mark.parametrize("action", ACTIONS)
def test_every_action_can_be_required(pursue, action):
    assert action in [step.action for step in pursue(action).plan]


@pytest.mark.parametrize(
    ("goal", "said", "expected"),
    [
        ("ON(light)", "", ["SWITCHON light.17"]),
        ("ON(light)", "Light up the kitchen.", ["SWITCHON light.16"]),
        ("ON(light)", "the lamp by the toaster", ["SWITCHON light.16"]),
        ("OFF(light)", "", ["SWITCHOFF light.18"]),
        ("OFF(light)", "in the kitchen", []),
        ("ON(light); ON(light)", "", ["SWITCHON light.16", "SWITCHON light.17"]),
        ("ON(light)", "Turn on the lights", ["SWITCHON light.16", "SWITCHON light.17"]),
        ("ON(light)", "the bedroom lights", ["SWITCHON light.17"]),
        ("ON(light)", "turn on every light", ["SWITCHON light.16", "SWITCHON light.17"]),
        ("ON(light)", "all the lights except in the bedroom", ["SWITCHON light.16"]),
        ("ON(light)", "the lights, but not the kitchen ones", ["SWITCHON light.17"]),
        ("ON(light)", "leave the bedroom, and put on the kitchen light", ["SWITCHON light.16"]),
        ("ON(light.16)", "", ["SWITCHON light.16"]),
        ("ON(light)", "the light's off", ["SWITCHON light.17"]),
        ("HOLDS_RH(character, cup)", "one of the cups", ["GRAB cup.20"]),
        ("ON(tv)", "", ["SWITCHON television.34"]),
        ("HOLDS_RH(character, cup)", "", ["GRAB cup.20"]),
        ("RINSE|WASH", "after the cup, wash your hands", ["WASH hands_both.35"]),
    ],
)
def test_names_are_bound_to_the_things_that_were_meant(pursue, goal, said, expected):
    assert sorted(steps(pursue(goal, said=said))) == expected


@pytest.mark.parametrize(
    ("options", "moved"),
    [
        ({"said": "put the cups on the bed"}, 3),
        ({"said": "put two clean cups on the bed"}, 2),
        ({"said": "put one of the cups on the bed"}, 1),
        ({"said": "put a cup with the other cups"}, 1),
        ({"said": "put the cup on the bed"}, 1),
        ({"known": {20, 28, 30}}, 2),
    ],
)
def test_a_plural_means_each_such_thing(pursue, options, moved):
    found = steps(pursue("ON(cup, bed)", "28 cup | GRABBABLE | | INSIDE 1, ON 10", **options))
    assert sum(step.startswith("PUTBACK cup") for step in found) == moved


def test_a_room_is_where_things_go_if_the_goal_says_so(pursue):
    extra = "28 cup | GRABBABLE | | INSIDE 2, ON 30"
    found = steps(pursue("INSIDE(cup, bedroom)", extra, said="put the cups in the bedroom"))
    assert {"GRAB cup.20", "GRAB cup.21"} < set(found)


@pytest.mark.parametrize(
    ("goal", "said", "reason"),
    [
        ("ON(light)", "the light in the garage", "no light in the garage"),
        ("ON(television)", "the kitchen television", "no television in the kitchen"),
        ("ON(toaster)", "any toaster but not in the kitchen", "leaves out"),
        ("ON(cup, bed)", "put five cups on the bed", "5 are asked for, but the scene has 2 cup"),
    ],
)
def test_no_other_thing_stands_in_for_the_one_that_was_meant(pursue, goal, said, reason):
    outcome = pursue(goal, said=said)
    assert reason in outcome.reason and not outcome.plan


@pytest.mark.parametrize(
    ("said", "washed"),
    [
        ("wash my hands", "character.3"),
        ("go and wash your face", "character.3"),
        ("wash the cup by hand", "cup.20"),
        ("wash the face sponge", "sponge.27"),
    ],
)
def test_a_robot_without_a_node_for_its_hands_washes_itself(pursue, said, washed):
    assert steps(pursue("WASH", "35 rug | | | INSIDE 2", said=said))[-1] == f"WASH {washed}"


def test_a_thing_is_not_washed_through_a_closed_door(pursue):
    found = steps(pursue("CLEAN(cup.21)", "21 cup | GRABBABLE | DIRTY | INSIDE 1, INSIDE 12"))
    assert found.index("OPEN cupboard.12") < found.index("WASH cup.21")


def test_a_scene_may_start_with_a_byte_order_mark(flat):
    text = json.dumps(flat())
    assert Scene.parse(text.encode("utf-8-sig"), "a") == Scene.parse(text.encode(), "a")
    with pytest.raises(EmbodiflowError, match="UTF-8"):
        Scene.parse(text.encode("utf-16"), "a")


def test_one_name_in_two_places_means_two_things(pursue):
    outcome = pursue("INSIDE(cup, sink); ON(cup, bed)")
    assert {"GRAB cup.20", "GRAB cup.21"} < set(steps(outcome))


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ("ON(piano)", "the scene has no piano"),
        ("HOT(milk)", "knows no state HOT"),
        ("UNDER(cup, bed)", "knows no relation UNDER"),
        ("DANCE", "knows no action DANCE"),
        ("ON(table)", "table.10 does not have a switch"),
        ("INSIDE(table, sink)", "table.10 cannot be picked up"),
        ("HOLDS_RH(character, kite)", "kite.37 is in no room"),
        ("DIRTY(bed)", "no action of the robot"),
        ("ON(tray, tray)", "only one tray"),
        ("ON(toaster); ON(toaster)", "stands 2 times, but the scene has 1 toaster"),
        ("OPEN(box); CLOSED(box)", "cannot both hold"),
        ("HOLDS_RH(character, tray); HOLDS_RH(character, scarf)", "cannot both hold"),
        ("ON(scarf, table); INSIDE(scarf, sink)", "cannot both hold"),
        ("LYING(character); ON(character, chair)", "cannot lie on chair.31"),
        ("INSIDE(character, bedroom); CLOSE(character, sink)", "found no way"),
    ],
)
def test_a_goal_with_no_plan_gets_its_reason_and_changes_nothing(pursue, goal, reason):
    outcome = pursue(goal)
    assert reason in outcome.reason
    assert (outcome.success, outcome.plan, outcome.after) == (False, [], outcome.before)


def test_the_time_limit_ends_the_search(pursue):
    assert "out of time" in pursue("ON(knife, table)", time_limit=1e-9).reason


def test_the_simulator_stops_at_a_step_that_it_refuses(robot):
    one = robot()
    freezer = next(thing for thing in one.scene.things if thing.name == "freezer")
    run = one.simulator.run(one.scene, [Step(a, (freezer,)) for a in ("WALK", "OPEN", "SWITCHOFF")])
    assert [step.action for step in run.steps] == ["WALK"]
    assert "still on" in run.error


def answer(*ranked, unsure=False):
    return Answer([Candidate(Goal.parse(goal), chance) for goal, chance in ranked], unsure)


def test_nothing_is_done_on_a_declined_instruction(robot):
    for declined in answer(("ON(tv)", 0.9), unsure=True), answer(("", 0.5), ("ON(tv)", 0.5)):
        outcome = robot().obey(declined)
        assert (outcome.plan, outcome.success) == ([], False)


def test_the_interpreter_s_reason_is_passed_on(robot):
    declined = Answer([Candidate(Goal(), 0.9)], True, Reason.ABSENT_OBJECT, ("piano",))
    assert robot().obey(declined).reason.endswith("the scene has no piano")


def test_only_a_confident_alternative_takes_the_place_of_a_goal_with_no_plan(robot):
    taken = robot().obey(answer(("ON(piano)", 0.5), ("ON(tv)", 0.4)))
    assert steps(taken) == ["SWITCHON television.34"]
    assert [str(skipped.goal) for skipped in taken.passed_over] == ["ON(piano)"]
    refused = robot().obey(answer(("ON(piano)", 0.5), ("ON(tv)", 0.1)))
    assert (refused.plan, refused.reason) == ([], "the scene has no piano")


@settings(max_examples=80)
@given(st.data(), st.sampled_from([(), (SEATED,), (HANDS_FULL,)]))
def test_the_simulator_accepts_every_plan_for_a_random_goal(robot, data, start):
    one = robot(*start)
    scene = one.scene
    things = st.sampled_from(scene.things)
    states = st.builds(Fact, st.sampled_from(STATES), st.tuples(things))
    pairs = st.tuples(st.just(scene.robot) | things, things)
    relations = st.builds(Fact, st.sampled_from(RELATIONS), pairs)
    possible = (states | relations).filter(lambda fact: not obstacle(scene, fact))
    facts = data.draw(st.lists(possible, min_size=1, max_size=3, unique=True))
    actions = data.draw(st.lists(st.sampled_from(list(ACTIONS)), max_size=1))
    outcome = one.achieve(Goal(map(Atom, actions)), [facts])
    assert "simulator" not in outcome.reason
    if len(facts) == 1 and not actions:
        assert outcome.success
    if outcome.success:
        assert outcome.after.facts.issuperset(facts)
        assert {step.action for step in outcome.plan}.issuperset(actions)


def test_it_picks_up_what_it_is_to_wash(pursue):
    steps = {step.action: step.things for step in pursue("GRAB; WASH", said="wash the cup").plan}
    assert steps["GRAB"] == steps["WASH"]
